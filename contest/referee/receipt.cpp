#include "contest/referee/receipt.hpp"

#include <algorithm>

#include "common/files/descriptor.hpp"
#include "common/files/mapped_bytes.hpp"
#include "common/files/temporary_folder.hpp"
#include "common/text/format.hpp"
#include "contest/organiser/organiser.hpp"
#include "contest/refusal.hpp"
#include "runs/store/writer.hpp"

namespace seedjudge::contest {
namespace {

runs::Record record_for(const StoredAttempt& attempt, std::int64_t nonce, const StoredResult* result) {
  runs::Record record{.unit = static_cast<std::uint64_t>(nonce), .outcome = std::string{runs::not_sampled}};
  record.judgement.verdict.rejection = {.code = record.outcome, .message = "the contest did not ask for this solution"};
  if (result == nullptr) return record;
  if (result->state == ResultState::unverifiable)
    record.judgement = result->record->judgement;
  else
    record = result->record.value();

  const Seconds whole = attempt.committed.value_or(attempt.registered) - attempt.registered;
  record.timings.steps.emplace_back("solve", result->time.value_or(whole / attempt.nonces));
  record.notes = {{"entrant", attempt.entrant.name},
                  {"board", attempt.board},
                  {"attempt", attempt.id},
                  {"registered", iso_text(attempt.registered)}};
  if (attempt.root) record.notes.push_back({"committed_root", attempt.root->hex()});
  return record;
}

/// A receipt before it is written.
struct ReceiptDraft {
  runs::Job job;
  std::vector<std::filesystem::path> inputs;  ///< The originals of the job's files.
  /// Each with the file of its solution, or else an empty path.
  std::vector<std::pair<runs::Record, std::filesystem::path>> records;
};

ReceiptDraft draft_of_answers(const StoredAttempt& attempt, const std::vector<StoredResult>& results,
                              const Board& board, const DataFolder& folder) {
  const InstanceSource source{board.instance(attempt.seed, 0)};
  ReceiptDraft draft{{.track = source.request().track,
                      .seed = attempt.seed,
                      .solver = attempt.solver,
                      .first = static_cast<std::uint64_t>(attempt.first_nonce),
                      .count = static_cast<std::uint64_t>(attempt.nonces)}};
  draft.job.set_challenge(*board.challenge);
  for (const Input& input : board.inputs) {
    draft.job.files.push_back(runs::describe_file(input.file, board.challenge->name_tag(input.file)));
    draft.job.inputs.push_back(draft.job.files.back().name);
    draft.inputs.push_back(input.file);
  }
  for (std::int64_t nonce = attempt.first_nonce; nonce < attempt.first_nonce + attempt.nonces; ++nonce) {
    const auto found = std::ranges::find(results, nonce, &StoredResult::nonce);
    const StoredResult* result = found == results.end() ? nullptr : &*found;
    // A solution that crashed the verifier would crash an audit too.
    const bool is_readable = result != nullptr && result->record->judgement.solution_hash;
    draft.records.emplace_back(record_for(attempt, nonce, result),
                               is_readable ? folder.uploads() / result->upload : "");
  }
  return draft;
}

ReceiptDraft draft_of_final(const StoredAttempt& attempt, const Judging& judging, std::int64_t case_number,
                            const DataFolder& folder) {
  ReceiptDraft draft{judging.report.runs.at(case_number)};
  for (const runs::KeptFile& file : draft.job.files) draft.inputs.push_back(served_input(folder, file.hash));
  for (std::size_t index = 0; index < judging.report.hidden.size(); ++index) {
    auto [number, record, solution] = judging.report.hidden[index];
    if (number != case_number) continue;
    record.machine = judging.machines[index];
    record.notes = {{"entrant", attempt.entrant.name},
                    {"board", attempt.board},
                    {"attempt", attempt.id},
                    {"final_round", judging.round.id}};
    draft.records.emplace_back(std::move(record), solution ? folder.solutions() / solution->hex() : "");
  }
  return draft;
}

void write_receipt(const ReceiptDraft& draft, const DataFolder& folder, const std::filesystem::path& archive) {
  const TemporaryFolder scratch{archive.parent_path()};
  const std::filesystem::path run = scratch.path() / "run";
  runs::claim_folder(run, draft.job);
  for (std::size_t index = 0; index < draft.inputs.size(); ++index)
    runs::keep_file(run, draft.job.files[index], draft.inputs[index]);

  runs::JournalWriter journal{run, draft.job};
  for (const auto& [record, file] : draft.records) {
    const std::optional<MappedBytes> solution = file.empty() ? std::nullopt : std::optional{map_file(file)};
    journal.add(record, solution ? std::optional{solution->bytes()} : std::nullopt);
  }
  journal.sync();

  runs::Manifest manifest = runs::StoredRun{run}.fresh_manifest();
  manifest.signature = runs::SigningKey{folder.signing_key()}.sign(manifest);
  runs::write_manifest(run, manifest);
  runs::write_tar(runs::open_bundle(run), archive);
}

/// `version` tells the attempt's receipts apart.
std::filesystem::path cached_receipt(const StoredAttempt& attempt, const std::string& version, const DataFolder& folder,
                                     const std::function<ReceiptDraft()>& draft) {
  // The name includes the registration time, so it cannot collide with a receipt from an earlier database.
  std::filesystem::path archive =
      folder.receipts() / formatted("{}-{}-{}.tar", attempt.id, version, attempt.registered.time_since_epoch().count());
  if (std::filesystem::exists(archive)) return archive;
  // Receipts are made one at a time, which bounds the memory and disk that readers can make the server use.
  static std::mutex making;
  const std::lock_guard lock{making};
  make_folder(archive.parent_path());
  if (!std::filesystem::exists(archive)) write_receipt(draft(), folder, archive);
  return archive;
}

}  // namespace

std::filesystem::path receipt_of(const StoredAttempt& attempt, const std::vector<StoredResult>& results,
                                 const Board& board, const DataFolder& folder) {
  return cached_receipt(attempt, formatted("{}", attempt.revision), folder,
                        [&] { return draft_of_answers(attempt, results, board, folder); });
}

std::filesystem::path receipt_of(const StoredAttempt& attempt, const Judging& last, std::int64_t case_number,
                                 const DataFolder& folder) {
  if (case_number >= last.round.terms.hidden.cases())
    throw Refusal{HttpStatus::not_found, ErrorCode::not_found,
                  formatted("the final round has no case {}", case_number)};
  return cached_receipt(attempt, formatted("final-{}-{}", last.round.started.time_since_epoch().count(), case_number),
                        folder, [&] { return draft_of_final(attempt, last, case_number, folder); });
}

}  // namespace seedjudge::contest
