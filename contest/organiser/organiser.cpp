#include "contest/organiser/organiser.hpp"

#include "common/files/descriptor.hpp"
#include "common/output_file.hpp"
#include "common/text/format.hpp"
#include "contest/organiser/private_files.hpp"
#include "contest/referee/referee.hpp"
#include "contest/rules/rules_file.hpp"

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

}  // namespace

void prepare_folder(const DataFolder& folder) {
  make_private_folder(folder.root);
  make_private_folder(folder.uploads());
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

ContestRules checked_rules(const DataFolder& folder) {
  ContestRules rules = read_rules(folder.rules());
  ThreadPool threads{available_cores()};
  for (const Board& board : rules.boards)
    if (!board.inputs.empty()) std::ignore = InstanceSource{board.instance(std::nullopt, 0)}.make({threads});
  Store{folder}.read([&](Database& database) {
    for (const Board& board : rules.boards) require_not_redefined(database, board);
  });
  return rules;
}

ContestRules with_own_inputs(ContestRules rules, const DataFolder& folder) {
  for (Board& board : rules.boards)
    for (Input& input : board.inputs) input.file = own_copy_of(input, folder);
  return rules;
}

}  // namespace seedjudge::contest
