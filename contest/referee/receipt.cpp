#include "contest/referee/receipt.hpp"

#include <algorithm>

#include "common/files/descriptor.hpp"
#include "common/files/mapped_bytes.hpp"
#include "common/files/temporary_folder.hpp"
#include "common/text/format.hpp"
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

void write_receipt(const StoredAttempt& attempt, const std::vector<StoredResult>& results, const Board& board,
                   const DataFolder& folder, const std::filesystem::path& archive) {
  const InstanceSource source{board.instance(attempt.seed, 0)};
  runs::Job job{.track = source.request().track,
                .seed = attempt.seed,
                .solver = attempt.solver,
                .first = static_cast<std::uint64_t>(attempt.first_nonce),
                .count = static_cast<std::uint64_t>(attempt.nonces)};
  job.set_challenge(*board.challenge);
  const TemporaryFolder scratch{archive.parent_path()};
  const std::filesystem::path run = scratch.path() / "run";
  for (const Input& input : board.inputs) {
    job.files.push_back(runs::describe_file(input.file, board.challenge->name_tag(input.file)));
    job.inputs.push_back(job.files.back().name);
  }
  runs::claim_folder(run, job);
  for (std::size_t index = 0; index < board.inputs.size(); ++index)
    runs::keep_file(run, job.files[index], board.inputs[index].file);

  runs::JournalWriter journal{run, job};
  for (std::int64_t nonce = attempt.first_nonce; nonce < attempt.first_nonce + attempt.nonces; ++nonce) {
    const auto found = std::ranges::find(results, nonce, &StoredResult::nonce);
    const StoredResult* result = found == results.end() ? nullptr : &*found;
    // A solution that crashed the verifier would crash an audit too.
    std::optional<MappedBytes> solution;
    if (result != nullptr && result->record->judgement.solution_hash)
      solution = map_file(folder.uploads() / result->upload);
    journal.add(record_for(attempt, nonce, result), solution ? std::optional{solution->bytes()} : std::nullopt);
  }
  journal.sync();

  runs::Manifest manifest = runs::StoredRun{run}.fresh_manifest();
  manifest.signature = runs::SigningKey{folder.signing_key()}.sign(manifest);
  runs::write_manifest(run, manifest);
  runs::write_tar(runs::open_bundle(run), archive);
}

}  // namespace

std::filesystem::path receipt_of(const StoredAttempt& attempt, const std::vector<StoredResult>& results,
                                 const Board& board, const DataFolder& folder) {
  // The name includes the registration time, so it cannot collide with a receipt from an earlier database.
  const std::string name =
      formatted("{}-{}-{}.tar", attempt.id, attempt.revision, attempt.registered.time_since_epoch().count());
  std::filesystem::path archive = folder.receipts() / name;
  if (std::filesystem::exists(archive)) return archive;
  // Receipts are made one at a time, which bounds the memory and disk that readers can make the server use.
  static std::mutex making;
  const std::lock_guard lock{making};
  make_folder(archive.parent_path());
  if (!std::filesystem::exists(archive)) write_receipt(attempt, results, board, folder, archive);
  return archive;
}

}  // namespace seedjudge::contest
