#include "cli/options/command.hpp"
#include "cli/options/shared_options.hpp"
#include "cli/reports/output.hpp"

namespace seedjudge::cli {
namespace {

ExitStatus run_generate(const Arguments& arguments) {
  const InstanceRequest instance = instance_of(arguments);
  auto output = output_of(arguments);
  if (!output && !arguments.has("json")) output = "-";
  return run_and_report(arguments, output,
                        [&](const Resources& resources) { return generate(instance, output, resources); });
}

Command generate_command() {
  return {
      .name = "generate",
      .summary = "Write an instance in its field's usual format, or convert a file to it",
      .usage = "CHALLENGE (--track TRACK --seed S | --input FILE) [-o FILE]",
      .options = joined(instance_options(), {output_option("where to write, compressed for .gz, .bz2, .xz or .zst; by "
                                                           "default standard output, or with --json nowhere"),
                                             no_sandbox_option()}),
      .examples = {"-o instance.txt", "--json"},
      .run = run_generate};
}

const CommandRegistration generate_registration{20, generate_command};

}  // namespace
}  // namespace seedjudge::cli
