#include "challenges/registry.hpp"
#include "cli/options/command.hpp"
#include "cli/options/shared_options.hpp"
#include "cli/reports/output.hpp"
#include "common/text/format.hpp"

namespace seedjudge::cli {
namespace {

/// One line of text that roff prints as it stands, and that can be pasted into a shell.
std::string roff_line(std::string_view text) {
  const std::map<char, std::string> escapes{{'\\', "\\e"},  {'-', "\\-"},   {'\'', "\\(aq"},     {'`', "\\(ga"},
                                            {'^', "\\(ha"}, {'~', "\\(ti"}, {'\n', "\n.br\n\\&"}};
  std::string line = "\\&";
  for (const char letter : trim(text)) line += escapes.contains(letter) ? escapes.at(letter) : formatted("{}", letter);
  return line + '\n';
}

std::string roff_item(std::string_view label, std::string_view text) {
  return formatted(".TP\n.B\n{}{}", roff_line(label), roff_line(text));
}

std::string roff_options(const std::vector<Option>& options) {
  std::string text;
  for (const Option& option : options) text += roff_item(option.synopsis(), option.help);
  return text;
}

std::string roff_command(const Command& command) {
  std::string text =
      formatted(".SS {}\n{}.PP\n.B seedjudge\n{}{}.PP\nExamples:\n", command.name, roff_line(command.summary + '.'),
                roff_line(formatted("{} {}", command.name, command.usage)), roff_options(command.options));
  for (const std::string& example : command.example_lines()) text += ".IP \"\" 2\n" + roff_line(example);
  return text;
}

std::string manual_page() {
  std::string page =
      formatted("{}{}\n.SH SYNOPSIS\n.B seedjudge\nCOMMAND [OPTION]...\n.br\n.B seedjudge\n{}.SH CHALLENGES\n",
                ".TH SEEDJUDGE 1 \"\" \"seedjudge " SEEDJUDGE_VERSION "\"\n.nh\n.ad l\n.SH NAME\nseedjudge \\- ",
                lower_case(program_summary), roff_line("--version"));
  for (const AnyChallenge* challenge : all_challenges())
    page += roff_item(challenge->name(), challenge->info().summary);
  page += formatted(".SH OPTIONS\nEvery command takes these.\n{}.SH COMMANDS\n", roff_options(universal_options()));
  for (const Command& command : all_commands()) page += roff_command(command);
  return formatted("{}.SH EXIT STATUS\n{}", page, roff_line(formatted("{}.", exit_statuses)));
}

ExitStatus print_manual(const Arguments& arguments) {
  arguments.refuse_operands();
  const std::string page = manual_page();
  print_report(arguments, std::nullopt, report::plain(page, {{"manual", page}}));
  return ExitStatus::done;
}

Command manual_command() {
  return {.name = "manual", .summary = "Print the man page", .run = print_manual, .plain_examples = {"| man -l -"}};
}

const CommandRegistration manual_registration{150, manual_command};

}  // namespace
}  // namespace seedjudge::cli
