#include "contest/organiser/check.hpp"

#include <algorithm>

#include "arena/pipeline.hpp"
#include "common/files/memory_file.hpp"
#include "common/text/format.hpp"
#include "contest/organiser/organiser.hpp"
#include "contest/referee/entries.hpp"
#include "contest/rules/rules_file.hpp"

namespace seedjudge::contest {
namespace {

/// The size of a built-in solver's answer, in the format that `submit` sends. Nothing if it gives none in time.
std::optional<std::uintmax_t> answer_bytes(const Board& board, const std::vector<Input>& inputs,
                                           const Resources& resources) {
  // The size of a good answer differs little from that of a poor one, so a solver that improves its answer may stop
  // soon.
  const Seconds patience{board.ranking == Ranking::quality ? 0.2 : 20};
  Plan plan{{board.instance(board.seed.value_or(Seed{}), 0, inputs), {.limits = {.time = patience}}}, Device::cpu};
  const Result result = execute(plan, {.is_judged = false}, {resources.threads, Device::cpu, resources.progress});
  if (!result.solver->solution) return std::nullopt;
  const NamedMemoryFile file{board.challenge->compact_solution_name()};
  board.challenge->write_solution(*result.solver->solution, file.path(), {resources.threads});
  return std::filesystem::file_size(file.path());
}

}  // namespace

report::Document describe_contest(const DataFolder& folder) {
  const ContestRules rules = Store{folder}.read([&, stated = checked_rules(folder)](Database& database) {
    return with_terms_in_force(stated, database, folder);
  });
  check_signing_key(folder);
  report::Document document;
  document.show(report::Role::heading, formatted("{}: {}", folder.rules().native(), rules.title));
  std::vector<std::string> names;
  for (const Board& board : rules.boards) {
    names.push_back(board.name);
    document.show(board.name, formatted("{}: {} {}{}{}", name_of(board.kind), board.challenge->name(), board.track,
                                        board.opens ? ", opens " + plain_text(*board.opens) : "",
                                        board.closes ? ", closes " + plain_text(*board.closes) : ""));
  }
  for (const Board& board : rules.boards)
    if (board.awaits_rejudge)
      document.show(
          report::Role::warning,
          formatted("board {0} has entries, so its changed rules take effect only with 'seedjudge contest rejudge {0}'",
                    board.name));
  const std::string advice = how_to_start_a_worker(rules, folder, "URL");
  document.show(report::Role::verbatim, advice);
  document.add({{"rules", folder.rules().string()},
                {"title", rules.title},
                {"boards", names},
                {"advice", report::unless_empty(advice)}});
  return document;
}

void require_answers_to_fit(const DataFolder& folder, const Resources& resources) {
  for (const Board& board : read_rules(folder.rules()).boards) {
    const auto& own_folder = board.challenge->info().folder;
    if (own_folder ? !own_folder->solver : solvers_of(board.challenge->name()).empty()) continue;
    const auto& cases = board.final_instances.files;
    for (const std::vector<Input>& inputs : cases.empty() ? std::vector(1, board.inputs) : cases) {
      const auto bytes = answer_bytes(board, inputs, resources);
      if (!bytes)
        resources.progress.warn(
            formatted("board {}: no answer came in time to show that answers fit max_upload", board.name));
      else if (std::cmp_greater(*bytes, board.max_upload))
        throw InputError{ErrorCode::too_large,
                         formatted("{}: board {}: an answer has {} bytes, past its max_upload of {}; raise that, or "
                                   "choose a smaller track",
                                   folder.rules().native(), board.name, *bytes, board.max_upload),
                         folder.rules().native()};
    }
  }
}

std::string how_to_start_a_worker(const ContestRules& rules, const DataFolder& folder, const std::string& url) {
  if (std::ranges::count(rules.boards, BoardKind::judged, &Board::kind) == 0) return "";
  return formatted(
      "Judged boards need a worker, on this machine or another:\n"
      "  seedjudge contest token lab --worker --data {} > worker.token\n"
      "  seedjudge worker --server {} --token-file worker.token\n",
      folder.root.native(), url);
}

}  // namespace seedjudge::contest
