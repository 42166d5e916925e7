#include "cli/options/guard.hpp"

#include <algorithm>
#include <array>

#include "arena/folder/exclusions.hpp"
#include "arena/output_guard.hpp"
#include "cli/reports/output.hpp"
#include "common/error.hpp"
#include "common/output_file.hpp"
#include "common/text/format.hpp"
#include "runs/compare/runs.hpp"
#include "runs/store/stored_run.hpp"
#include "runs/store/writer.hpp"

namespace seedjudge::cli {
namespace {

/// In every command, these options name a file to write. Any other FILE or PATH option names one to read.
constexpr std::array output_options{"output", "html", "csv", "receipt"};

FilesInUse files_in_use(const Command& command, const Arguments& arguments) {
  const std::vector<std::string> shared = arguments.values("share");
  FilesInUse in_use{.commands = arguments.values("exec"), .shared = {shared.begin(), shared.end()}};
  for (const Option& option : command.options) {
    const bool is_output = std::ranges::count(output_options, option.name) > 0;
    if (!is_output && (option.value_name == "FILE" || option.value_name == "PATH"))
      for (const std::string& file : arguments.values(option.name)) in_use.inputs.emplace_back(file);
  }
  if (command.usage.starts_with("DIR"))
    in_use.inputs.insert(in_use.inputs.end(), arguments.operands().begin(), arguments.operands().end());
  return in_use;
}

/// A run keeps no path of its inputs, so the user's original is known by its content.
bool is_input_of(const std::filesystem::path& run, const std::filesystem::path& output) try {
  if (std::error_code ignored; !is_regular_file(output, ignored) || is_standard_output(output)) return false;
  const std::vector<runs::KeptFile> inputs = runs::read_job(run).files;
  return !inputs.empty() && std::ranges::count(inputs, runs::describe_file(output).hash, &runs::KeptFile::hash) > 0;
} catch (const InputError&) {
  return false;  // The command itself says what is wrong with the run.
}

void announce(const std::vector<std::string>& notices) {
  for (const std::string& notice : notices) print_warning(notice);
}

}  // namespace

void guard_outputs(const Command& command, const Arguments& arguments) {
  FilesInUse in_use = files_in_use(command, arguments);
  in_use.checks_archive_itself = true;
  if (const auto out = arguments.value("out")) announce(guard_output(*out, in_use));
  in_use.folder = arguments.value("out");

  for (const char* option : {"solver", "baseline"})
    if (std::ranges::any_of(arguments.values(option), names_folder)) announce(folder::note_redirected_streams());

  const std::vector<std::filesystem::path> operands{arguments.operands().begin(), arguments.operands().end()};
  std::vector<std::string> earlier;
  for (const std::string option : output_options) {
    const auto output = arguments.value(option);
    // A long job checks --output itself, once it has created its run directory.
    if (!output || (option == "output" && in_use.folder)) continue;
    // Only a resumed attempt may replace an existing receipt, and `submit` then checks that it is the attempt's own.
    in_use.checks_archive_itself = option == "receipt" && in_use.folder && is_directory(*in_use.folder);
    if (command.usage.starts_with("DIR"))
      for (const std::filesystem::path& run : with_sweeps_expanded(operands))
        if (is_input_of(run, *output)) in_use.inputs.emplace_back(*output);
    announce(guard_output(*output, in_use));
    for (const std::string& other : earlier)
      if (is_same_file(*arguments.value(other), *output))
        throw InputError{ErrorCode::output_would_overwrite,
                         formatted("--{} and --{} name the same file", other, option)};
    earlier.push_back(option);
  }
}

}  // namespace seedjudge::cli
