#include <unistd.h>

#include <fstream>

#include "cli/options/command.hpp"
#include "cli/options/contest_options.hpp"
#include "cli/options/shared_options.hpp"
#include "cli/reports/output.hpp"
#include "common/text/format.hpp"
#include "contest/organiser/organiser.hpp"
#include "contest/server/verifier_process.hpp"
#include "contest/store/queue.hpp"

namespace seedjudge::cli {
namespace {

/// Lowers this process's priority, so that the server's requests get the CPU first and the OOM killer picks this
/// process over the server.
void yield_to_the_server() {
  constexpr int niceness = 10;
  constexpr int first_to_be_killed = 1000;
  std::ignore = nice(niceness);
  std::ofstream{"/proc/self/oom_score_adj"} << first_to_be_killed;
}

struct ContestAction {
  std::string name;
  std::string operand;  ///< Empty if it takes none.
  report::Document (*run)(const contest::DataFolder&, const std::string& operand);
};

report::Document check_contest(const contest::DataFolder& folder, const std::string& /*operand*/) {
  const contest::ContestRules rules = contest::checked_rules(contest::existing(folder));
  contest::check_signing_key(folder);
  report::Document document;
  document.show(report::Role::heading, formatted("{}: {}", folder.rules().native(), rules.title));
  std::vector<std::string> names;
  for (const contest::Board& board : rules.boards) {
    names.push_back(board.name);
    document.show(board.name, formatted("{}: {} {}{}{}", name_of(board.kind), board.challenge->name(), board.track,
                                        board.opens ? ", opens " + contest::plain_text(*board.opens) : "",
                                        board.closes ? ", closes " + contest::plain_text(*board.closes) : ""));
  }
  document.add({{"rules", folder.rules().string()}, {"title", rules.title}, {"boards", names}});
  return document;
}

report::Document init_contest(const contest::DataFolder& folder, const std::string& operand) {
  contest::prepare_folder(folder);
  return check_contest(folder, operand);
}

report::Document issue_contest_token(const contest::DataFolder& folder, const std::string& name) {
  const auto [replaced, token] = contest::Store{contest::existing(folder)}.write([&](contest::Database& database) {
    return std::pair{holds_token(database, name), issue_token(database, name)};
  });
  // Warn, because the organiser may have meant another person with the same name.
  if (replaced) print_warning(formatted("{} had a token, which no longer works", quote(name)));
  return report::plain(token + '\n', {{"entrant", name}, {"token", token}, {"replaced", replaced}});
}

report::Document revoke_contest_token(const contest::DataFolder& folder, const std::string& name) {
  contest::Store{contest::existing(folder)}.write([&](contest::Database& database) { revoke_token(database, name); });
  return report::plain(formatted("The token of {} no longer works.\n", name), {{"entrant", name}, {"revoked", true}});
}

report::Document list_contest_entrants(const contest::DataFolder& folder, const std::string& /*operand*/) {
  std::string text;
  std::vector<std::string> active;
  std::vector<std::string> revoked;
  for (const contest::Entrant& entrant : contest::Store{contest::existing(folder)}.read(contest::all_entrants)) {
    (entrant.has_token ? active : revoked).push_back(entrant.name);
    text += formatted("{}{}\n", entrant.has_token ? "active   " : "revoked  ", entrant.name);
  }
  return report::plain(text, {{"active", active}, {"revoked", revoked}});
}

report::Document back_up_contest(const contest::DataFolder& folder, const std::string& destination) {
  const std::int64_t solutions = contest::back_up(contest::existing(folder), destination);
  return report::plain(formatted("Copied the contest, with {} solutions, to {}\n", solutions, destination),
                       {{"output", destination}, {"solutions", solutions}});
}

report::Document requeue_in_contest(const contest::DataFolder& folder, const std::string& /*operand*/) {
  const std::int64_t solutions = contest::Store{contest::existing(folder)}.write(
      [](contest::Database& database) { return requeue_unverifiable(database, contest::current_instant()); });
  return report::plain(formatted("Queued {} unverifiable solutions again.\n", solutions), {{"solutions", solutions}});
}

ExitStatus administer_contest(const Arguments& arguments) {
  const std::vector<std::string>& operands = arguments.operands();
  // An internal action: `serve` starts its verifier processes with it.
  if (operands == std::vector<std::string>{"verifier"}) {
    yield_to_the_server();
    ThreadPool threads{threads_of(arguments)};
    contest::verify_for_server(threads);
    return ExitStatus::done;
  }

  const std::vector<ContestAction> actions{{"init", "", init_contest},
                                           {"check", "", check_contest},
                                           {"token", "NAME", issue_contest_token},
                                           {"revoke", "NAME", revoke_contest_token},
                                           {"entrants", "", list_contest_entrants},
                                           {"backup", "DIR", back_up_contest},
                                           {"requeue", "", requeue_in_contest}};
  if (operands.empty())
    throw InputError{ErrorCode::missing_argument, "name an action, such as init or token; --help shows them"};
  const ContestAction& action = action_named(operands.front(), actions);
  if (operands.size() != (action.operand.empty() ? 1 : 2))
    throw InputError{ErrorCode::missing_argument, formatted("usage: seedjudge contest {} --data DIR",
                                                            trim(formatted("{} {}", action.name, action.operand)))};

  print_report(arguments, std::nullopt, action.run(data_folder_of(arguments), operands.back()));
  return ExitStatus::done;
}

Command contest_command() {
  return {.name = "contest",
          .summary = "Look after a contest, while it runs or not: rules, tokens and backups",
          .usage = "(init | check | token NAME | revoke NAME | entrants | backup DIR | requeue) --data DIR",
          .options = {data_option()},
          .run = administer_contest,
          .plain_examples = {"token ada --data contest        # a new token for an entrant, shown only now",
                             "init --data contest             # write the default rules, to edit them",
                             "check --data contest            # read the rules as the server would",
                             "revoke ada --data contest       # the attempts stay on the record",
                             "entrants --data contest", "backup monday --data contest    # a copy that can be served",
                             "requeue --data contest          # try again what the verifier failed on"}};
}

const CommandRegistration contest_registration{135, contest_command};

}  // namespace
}  // namespace seedjudge::cli
