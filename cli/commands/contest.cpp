#include <unistd.h>

#include <fstream>
#include <map>

#include "cli/options/command.hpp"
#include "cli/options/contest_options.hpp"
#include "cli/options/shared_options.hpp"
#include "cli/reports/output.hpp"
#include "common/files/input_file.hpp"
#include "common/output_file.hpp"
#include "common/report/render.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"
#include "contest/organiser/actions.hpp"
#include "contest/organiser/check.hpp"
#include "contest/organiser/organiser.hpp"
#include "contest/organiser/overview.hpp"
#include "contest/organiser/private_files.hpp"
#include "contest/organiser/roster.hpp"
#include "contest/server/verifier_process.hpp"
#include "contest/store/entrants.hpp"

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

/// An action as the command line gives it.
struct ContestCall {
  const Arguments& arguments;
  contest::DataFolder folder;
  std::optional<contest::Store> opened;

  [[nodiscard]] const std::string& operand(std::size_t index = 0) const { return arguments.operands().at(1 + index); }
  [[nodiscard]] contest::Store& store() { return opened ? *opened : opened.emplace(contest::existing(folder)); }
  void print(const report::Document& document) const { print_report(arguments, std::nullopt, document); }
};

struct ContestAction {
  std::string name;
  std::string operands;
  std::vector<std::string> options;  ///< Those that it takes besides --data.
  void (*run)(ContestCall&);
};

void init_contest(ContestCall& call) {
  contest::prepare_folder(call.folder);
  call.print(contest::describe_contest(call.folder));
}

void check_contest(ContestCall& call) {
  const report::Document description = contest::describe_contest(contest::existing(call.folder));
  with_resources(call.arguments, std::nullopt,
                 [&](const Resources& resources) { contest::require_answers_to_fit(call.folder, resources); });
  call.print(description);
}

void issue_contest_token(ContestCall& call) {
  using contest::Role;
  const Arguments& arguments = call.arguments;
  if (arguments.has("worker") && arguments.has("organiser"))
    throw InputError{ErrorCode::conflicting_options, "a token is a worker's or an organiser's, not both"};
  const Role role = arguments.has("worker")      ? Role::worker
                    : arguments.has("organiser") ? Role::organiser
                                                 : Role::entrant;
  const std::string& name = call.operand();
  const auto [replaced, token] = call.store().write([&](contest::Database& database) {
    return std::pair{holds_token(database, name), issue_token(database, name, role)};
  });
  // Warn, because the organiser may have meant another person with the same name.
  if (replaced) print_warning(formatted("{} had a token, which no longer works", quote(name)));
  call.print(
      report::plain(token + '\n', {{std::string{name_of(role)}, name}, {"token", token}, {"replaced", replaced}}));
}

void revoke_contest_token(ContestCall& call) {
  const std::string& name = call.operand();
  call.store().write([&](contest::Database& database) { revoke_token(database, name); });
  call.print(
      report::plain(formatted("The token of {} no longer works.\n", name), {{"entrant", name}, {"revoked", true}}));
}

void list_contest_entrants(ContestCall& call) {
  std::string text;
  std::map<std::string, std::vector<std::string>> names{{"active", {}}, {"revoked", {}}};
  const auto add = [&](bool has_token, const std::string& name, std::string_view remark) {
    text += formatted("{}{}{}\n", has_token ? "active   " : "revoked  ", name,
                      remark.empty() ? "" : formatted("  ({})", remark));
  };
  for (const contest::Entrant& entrant : call.store().read(contest::all_entrants)) {
    names[entrant.has_token ? "active" : "revoked"].push_back(entrant.name);
    if (entrant.disqualified) names["disqualified"].push_back(entrant.name);
    add(entrant.has_token, entrant.name, entrant.disqualified ? "disqualified" : "");
  }
  for (const contest::StaffMember& member : call.store().read(contest::all_staff)) {
    if (member.has_token) names[formatted("{}s", name_of(member.role))].push_back(member.name);
    add(member.has_token, member.name, name_of(member.role));
  }
  report::Fields fields;
  for (const auto& [key, list] : names) fields.push_back({key, list});
  call.print(report::plain(text, fields));
}

void enrol_roster(ContestCall& call) {
  const InputFile file{call.operand()};
  const auto roster = contest::read_roster(file.bytes(), file.name(), call.arguments.value("column"));
  if (!call.arguments.has("update")) contest::require_same_people(call.store(), roster, file.name());
  const auto output = output_of(call.arguments, "csv");
  // The tokens cannot be shown again, so an earlier list of them is never replaced.
  if (output && is_regular_file(*output) && !is_empty(*output) && !is_standard_output(*output))
    throw InputError{ErrorCode::output_would_overwrite,
                     formatted("{} exists already; choose a new name for the tokens", output->native())};
  contest::enrol(call.store(), roster, [&](const report::Document& tokens) {
    if (!output) return report::save(tokens, call.arguments.has("json") ? report::as_json : report::as_csv, "-");
    if (!is_standard_output(*output)) contest::make_private_file(*output);
    report::save(tokens, report::as_csv, *output);
    print_report(call.arguments, output, tokens);
  });
}

void export_grades(ContestCall& call) {
  const auto printed = check_report_files(call.arguments);
  const contest::ContestRules rules = contest::rules_in_force(call.store());
  const report::Document grades = contest::grades(call.store(), rules);
  save_report(call.arguments, grades);
  print_report(call.arguments, printed, grades);
}

void extract_contest_source(ContestCall& call) {
  const auto attempt = parse_number<std::int64_t>(call.operand());
  if (!attempt)
    throw InputError{ErrorCode::bad_number,
                     formatted("the attempt is {}; it must be a number, as the grades and the pages give it",
                               quote(call.operand()))};
  call.print(contest::extract_source(call.store(), *attempt, call.operand(1)));
}

void back_up_contest(ContestCall& call) {
  const std::string& destination = call.operand();
  const std::int64_t solutions = contest::back_up(contest::existing(call.folder), destination);
  call.print(
      report::plain(formatted("Copied the contest, with {} solutions and sources, to {}\n", solutions, destination),
                    {{"output", destination}, {"solutions", solutions}}));
}

std::vector<ContestAction> contest_actions() {
  using namespace contest;
  return {{"init", "", {}, init_contest},
          {"check", "", {}, check_contest},
          {"token", "NAME", {"worker", "organiser"}, issue_contest_token},
          {"revoke", "NAME", {}, revoke_contest_token},
          {"roster", "FILE", {"csv", "column", "update"}, enrol_roster},
          {"rename",
           "NAME NEW",
           {},
           [](ContestCall& call) { call.print(rename_entrant(call.store(), call.operand(), call.operand(1))); }},
          {"remove", "NAME", {}, [](ContestCall& call) { call.print(remove_entrant(call.store(), call.operand())); }},
          {"entrants", "", {}, list_contest_entrants},
          {"export", "", {"csv"}, export_grades},
          {"disqualify",
           "NAME",
           {"reason"},
           [](ContestCall& call) {
             call.print(disqualify(call.store(), call.operand(), call.arguments.value("reason").value_or("")));
           }},
          {"reinstate", "NAME", {}, [](ContestCall& call) { call.print(reinstate(call.store(), call.operand())); }},
          {"extend",
           "NAME TIME",
           {"board"},
           [](ContestCall& call) {
             call.print(extend(call.store(), call.operand(), call.operand(1), call.arguments.value("board")));
           }},
          {"rejudge", "BOARD", {}, [](ContestCall& call) { call.print(rejudge(call.store(), call.operand())); }},
          {"final",
           "BOARD",
           {"add"},
           [](ContestCall& call) {
             const auto latecomer = call.arguments.value("add");
             call.print(latecomer ? add_to_final(call.store(), call.operand(), *latecomer)
                                  : hold_final(call.store(), call.operand()));
           }},
          {"receipts",
           "BOARD DIR",
           {"round"},
           [](ContestCall& call) {
             call.print(extract_receipts(call.store(), call.operand(), call.operand(1),
                                         count_of(call.arguments, "round", 1, INT32_MAX)));
           }},
          {"source", "ATTEMPT DIR", {}, extract_contest_source},
          {"queue",
           "",
           {},
           [](ContestCall& call) { call.print(queue_and_workers(call.store(), rules_in_force(call.store()))); }},
          {"requeue", "", {}, [](ContestCall& call) { call.print(requeue(call.store())); }},
          {"backup", "DIR", {}, back_up_contest}};
}

std::vector<Option> action_options() {
  return {{"worker", "", "with token: it is for workers, who may share it"},
          {"organiser", "", "with token: it opens the organiser's page"},
          {"csv", "FILE", "with export, write the grades here; with roster, the tokens"},
          {"column", "HEADING", "with roster: the column that has the entrants' names"},
          {"update", "", "with roster: accept IDs and addresses that differ from the stored ones"},
          {"add", "NAME", "with final: add this latecomer to the present final round"},
          {"round", "N", "with receipts: an earlier final round"},
          {"reason", "TEXT", "with disqualify: what the entrant is told"},
          {"board", "BOARD", "with extend: only this board"}};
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

  const std::vector<ContestAction> actions = contest_actions();
  if (operands.empty())
    throw InputError{ErrorCode::missing_argument, "name an action, such as init or token; --help shows them"};
  const ContestAction& action = action_named(operands.front(), actions);
  if (operands.size() != 1 + pieces_of(action.operands, " ").size())
    throw InputError{ErrorCode::missing_argument, formatted("usage: seedjudge contest {} --data DIR",
                                                            trim(formatted("{} {}", action.name, action.operands)))};
  for (const Option& option : action_options())
    if (arguments.has(option.name) && std::ranges::count(action.options, option.name) == 0)
      throw InputError{ErrorCode::conflicting_options, formatted("--{} does not go with {}", option.name, action.name)};

  ContestCall call{arguments, data_folder_of(arguments)};
  action.run(call);
  return ExitStatus::done;
}

Command contest_command() {
  std::string usage;
  for (const ContestAction& action : contest_actions())
    usage += formatted("{}{}", usage.empty() ? "(" : " | ", trim(action.name + ' ' + action.operands));
  return {.name = "contest",
          .summary = "Look after a contest, while it runs or not: entrants, grades, rounds and backups",
          .usage = usage + ") --data DIR",
          .options = joined({data_option()}, action_options()),
          .run = administer_contest,
          .plain_examples = {"token ada --data contest              # a new token for an entrant, shown only now",
                             "init --data contest                   # write the default rules, to edit them",
                             "check --data contest                  # read the rules, and see that answers fit",
                             "roster class.csv --csv tokens.csv --data contest",
                             "revoke ada --data contest             # the attempts stay on the record",
                             "extend ada '2030-01-31 18:00 UTC' --data contest",
                             "rejudge kernels --data contest        # after you have corrected its rules",
                             "final kernels --data contest          # run one entry of each again, on new instances",
                             "export --csv grades.csv --data contest",
                             "source 17 ada-17 --data contest       # the files of attempt 17",
                             "queue --data contest                  # the jobs and the workers",
                             "requeue --data contest                # try again what a verifier or the workers gave up",
                             "backup monday --data contest          # a copy that can be served"}};
}

const CommandRegistration contest_registration{135, contest_command};

}  // namespace
}  // namespace seedjudge::cli
