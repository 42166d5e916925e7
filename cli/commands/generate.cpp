#include "cli/options/command.hpp"
#include "cli/options/shared_options.hpp"
#include "cli/reports/output.hpp"

namespace seedjudge::cli {
namespace {

ExitStatus generate(const Arguments& arguments) {
  GenerateJob job{.instance = instance_of(arguments), .output = output_of(arguments)};
  if (!job.output && !arguments.has("json")) job.output = "-";
  return run_and_report(arguments, job.output, [&](const Resources& resources) { return run_job(job, resources); });
}

Command generate_command() {
  return {.name = "generate",
          .summary = "Write an instance in its field's usual format, or convert a file to it",
          .usage = "CHALLENGE (--track TRACK --seed S | --input FILE) [-o FILE]",
          .options = joined(instance_options(), {output_option("where to write, packed for .gz, .bz2, .xz or .zst; by "
                                                               "default standard output, or with --json nowhere")}),
          .examples = {"-o instance.txt", "--json"},
          .run = generate};
}

const CommandRegistration generate_registration{20, generate_command};

}  // namespace
}  // namespace seedjudge::cli
