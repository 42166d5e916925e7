#include "arena/bench/bench_report.hpp"
#include "cli/options/command.hpp"
#include "cli/options/shared_options.hpp"
#include "cli/reports/output.hpp"
#include "common/text/format.hpp"

namespace seedjudge::cli {
namespace {

ExitStatus run_bench(const Arguments& arguments) {
  constexpr unsigned most_rounds = 10000;
  BenchRequest job{.instance = instance_of(arguments),
                   .solvers = arguments.values("solver"),
                   .baselines = arguments.values("baseline"),
                   .fresh = arguments.has("fresh"),

                   .csv = output_of(arguments, "csv"),
                   .commands = arguments.values("exec"),
                   .conditions = limits_of(arguments)};
  job.warmups = count_of(arguments, "warmups", 0, most_rounds).value_or(job.warmups);
  job.repeats = count_of(arguments, "repeats", 1, most_rounds).value_or(job.repeats);
  for (const std::string& sweep : arguments.values("sweep")) job.sweeps.push_back(SweptKey::parse(sweep));
  for (const std::string& assignment : arguments.values("set")) job.settings.add(assignment);

  BenchReport report;
  with_resources(arguments, job.csv, [&](const Resources& resources) { report = bench(job, resources); });
  print_report(arguments, job.csv, report_of(report));
  return report.succeeded() ? ExitStatus::done : ExitStatus::rejected;
}

Command bench_command() {
  const auto repeatable = [](const char* name, const char* value_name, const char* help) {
    return Option{
        .name = name, .value_name = value_name, .help = formatted("{}; may be repeated", help), .repeatable = true};
  };
  const std::vector<Option> options{
      repeatable("solver", "NAME[:KEY=VALUE,...]", "a solver to time, with settings of its own"),
      repeatable("exec", "COMMAND", "your own solver, run in a sandbox on fresh instances"),
      repeatable("baseline", "NAME[:KEY=VALUE,...]",
                 "ratios are to the fastest baseline that succeeds, or by default to the first solver"),
      repeatable("set", "KEY=VALUE", "a setting for every solver that has it"),
      repeatable("sweep", "KEY=VALUE,VALUE,...", "run each of these values of a track key"),
      {"warmups", "N", "rounds that do not count; by default 1"},
      {"repeats", "N", "rounds that count; by default 5"},
      {"fresh", "", "give each round a new instance, with the next nonce"},
      recount_option(),
      {"csv", "FILE", "also write the figures as CSV; - is standard output"}};
  return {.name = "bench",
          .summary = "Time several solvers on the same instances, verifying every answer",
          .usage = "CHALLENGE (--track TRACK --seed S | --input FILE) --solver A --solver B [OPTION]...",
          .options = joined(joined(instance_options(), options), limit_options()),
          .examples = {"--repeats 3", "--csv times.csv"},
          .run = run_bench};
}

const CommandRegistration bench_registration{60, bench_command};

}  // namespace
}  // namespace seedjudge::cli
