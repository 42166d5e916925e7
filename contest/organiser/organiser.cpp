#include "contest/organiser/organiser.hpp"

#include "arena/challenge/open.hpp"
#include "common/files/descriptor.hpp"
#include "common/output_file.hpp"
#include "common/text/format.hpp"
#include "contest/organiser/private_files.hpp"
#include "contest/referee/entries.hpp"
#include "contest/referee/referee.hpp"
#include "contest/refusal.hpp"
#include "contest/rules/rules_file.hpp"
#include "verifier/recount.hpp"

namespace seedjudge::contest {
namespace {

std::filesystem::path own_copy_of(const Input& input, const DataFolder& folder) {
  make_private_folder(folder.inputs());
  std::filesystem::path copy = absolute(folder.inputs()) / input.hash.hex() / input.file.filename();
  const auto is_whole = [&] { return exists(copy) && hash_file(copy) == input.hash; };
  if (is_whole()) return copy;
  copy_to_disk(input.file, copy);
  if (!is_whole())
    throw InputError{ErrorCode::file_changed, formatted("{} changed while it was read", input.file.native())};
  return copy;
}

/// Entrants who solve on their own machines have the seed.
void refuse_open_secret(const Board& board, ThreadPool& threads) {
  if (board.kind == BoardKind::judged || !board.inputs.empty() || !board.challenge->info().folder) return;
  if (has_secret(*board.challenge, InstanceSource{board.instance(Seed{}, 0)}.make({threads})))
    throw InputError{ErrorCode::conflicting_options,
                     formatted("board {}: its generator leaves a secret for the verifier, which entrants could work "
                               "out from the seed; set kind = judged",
                               board.name)};
}

/// Tells the organiser now if a recount would take too long, so that no entrant's solution is refused for it later.
void require_affordable_recount(Board& board, ThreadPool& threads) {
  if (!board.challenge->is_recounted()) return;
  const auto own = board.own_instances();
  const InstanceSource source{
      board.instance(board.seed.value_or(Seed{}), 0, own.empty() ? board.inputs : *own.front())};
  try {
    resolve_recount(board.recount, *board.challenge, source.make({threads}), 1,
                    "set recount = all with a verify_time to match, or recount = N to check a sample of N units");
  } catch (const InputError& error) {
    throw InputError{error, formatted("board {}: {}", board.name, error.what())};
  }
}

}  // namespace

void prepare_folder(const DataFolder& folder) {
  make_private_folder(folder.root);
  make_private_folder(folder.uploads());
  make_private_folder(folder.solutions());
  make_private_file(folder.database());
  prepare_signing_key(folder);
  if (!std::filesystem::exists(folder.rules())) write_file(folder.rules(), default_rules_text());
  sync_to_disk(folder.root);
}

const DataFolder& existing(const DataFolder& folder) {
  if (std::error_code ignored; !std::filesystem::exists(folder.rules(), ignored))
    throw InputError{ErrorCode::no_contest,
                     formatted("there is no contest in {}; 'seedjudge contest init' makes one", folder.root.native())};
  prepare_folder(folder);
  return folder;
}

ContestRules loadable_rules(const DataFolder& folder) {
  ContestRules rules = read_rules(folder.rules());
  ThreadPool threads{available_cores()};
  for (Board& board : rules.boards) {
    for (const std::vector<Input>* inputs : board.own_instances())
      std::ignore = InstanceSource{board.instance(std::nullopt, 0, *inputs)}.make({threads});
    require_affordable_recount(board, threads);
    refuse_open_secret(board, threads);
  }
  return rules;
}

ContestRules checked_rules(const DataFolder& folder) {
  ContestRules rules = loadable_rules(folder);
  Store{folder}.read([&](Database& database) {
    for (const Board& board : rules.boards) require_not_redefined(database, board);
  });
  return rules;
}

ContestRules rules_in_force(Store& store) {
  ContestRules rules = read_rules(store.folder().rules());
  return store.read([&](Database& database) { return with_terms_in_force(rules, database, store.folder()); });
}

ContestRules with_own_inputs(ContestRules rules, const DataFolder& folder) {
  for (Board& board : rules.boards)
    for (std::vector<Input>* inputs : board.own_instances())
      for (Input& input : *inputs) input.file = own_copy_of(input, folder);
  return rules;
}

std::filesystem::path served_input(const DataFolder& folder, const Digest& hash) {
  std::error_code none;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator{folder.inputs() / hash.hex(), none})
    if (!file.filename().native().starts_with('.')) return file;
  throw Refusal{HttpStatus::not_found, ErrorCode::no_such_input, formatted("the contest has no input {}", hash.hex())};
}

}  // namespace seedjudge::contest
