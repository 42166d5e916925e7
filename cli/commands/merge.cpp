#include "runs/store/merge.hpp"

#include "arena/device_choice.hpp"
#include "arena/request.hpp"
#include "cli/options/run_support.hpp"
#include "cli/options/shared_options.hpp"
#include "cli/reports/output.hpp"
#include "runs/identity/version.hpp"

namespace seedjudge::cli {
namespace {

ExitStatus merge_parts(const Arguments& arguments) {
  const std::string out = arguments.value("out").value_or("");
  if (arguments.operands().empty())
    throw InputError{ErrorCode::missing_argument, "name the runs to merge: seedjudge merge DIR... --out DIR"};
  if (out.empty()) throw InputError{ErrorCode::missing_argument, "name a new folder, or a .tar file, with --out"};
  open_challenges(arguments);
  runs::MergeOptions options{.key = signing_key_of(arguments)};
  if (arguments.has("hashes-only")) options.keeps_solution = [](std::uint64_t) { return false; };
  with_resources(arguments, std::nullopt, [&](const Resources& resources) {
    resources.progress.update("reading the journals", 0);
    const std::vector<runs::StoredRun> parts(arguments.operands().begin(), arguments.operands().end());
    options.mixes_builds = runs::outlives_a_build(parts.front().job());
    merge_runs(parts, out, options,
               {resources.threads, choose_device(resources.device), resources.progress, resources.recount});
  });
  return print_summary(arguments, runs::summarise(runs::StoredRun{out}));
}

Command merge_command() {
  return {.name = "merge",
          .summary = "Join the shards of a run, or pack a run into one file",
          .usage = "DIR... --out DIR [OPTION]...",
          .options = {{"out", "DIR", "a new folder, or a file whose name ends in .tar"},
                      {"hashes-only", "", "leave out the solutions of a batch"},
                      sign_option(),
                      challenge_option(),
                      no_sandbox_option(),
                      recount_option()},
          .run = merge_parts,
          .plain_examples = {"runs/part0 runs/part1 --out runs/whole", "runs/best --sign key.pem --out best.tar"}};
}

const CommandRegistration merge_registration{70, merge_command};

}  // namespace
}  // namespace seedjudge::cli
