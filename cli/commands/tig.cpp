#include "cli/options/command.hpp"
#include "cli/options/run_support.hpp"
#include "cli/options/shared_options.hpp"
#include "cli/reports/output.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"
#include "runs/tig/folder.hpp"
#include "runs/tig/run.hpp"
#include "runs/tig/verify.hpp"

namespace seedjudge::cli {
namespace {

/// Rust's exit status for a panic, with which TIG's programs end on an unknown challenge.
constexpr auto tig_panic = static_cast<ExitStatus>(101);

/// Gives bad input the exit statuses that TIG's programs give it. Throw usage errors before calling this, so that they
/// keep their usual status.
template <class Work>
auto with_tig_statuses(const Work& work) {
  try {
    return work();
  } catch (const tig::UnknownChallenge& error) {
    throw StatusError{tig_panic, error};
  } catch (const InputError& error) {
    throw StatusError{ExitStatus::rejected, error};
  }
}

std::uint64_t tig_nonce(std::string_view text) {
  if (const auto nonce = parse_number<std::uint64_t>(text.substr(text.starts_with('+') ? 1 : 0))) return *nonce;
  throw InputError{ErrorCode::bad_number,
                   formatted("the nonce is {}; it must be a whole number from 0 to 2^64 - 1", quote(text))};
}

ExitStatus tig_seed(const Arguments& arguments) {
  const std::vector<std::string>& operands = arguments.operands();
  const std::uint64_t nonce = tig_nonce(operands[3]);
  const auto benchmark = with_tig_statuses([&] { return tig::Benchmark{operands[1], operands[2]}; });
  const std::string seed = benchmark.seed(nonce).hex();
  print_report(arguments, {},
               report::plain(seed + '\n',
                             {{"seed", seed}, {"nonce", std::to_string(nonce)}, {"settings", benchmark.settings()}}));
  return ExitStatus::done;
}

ExitStatus tig_verify(const Arguments& arguments) {
  const std::vector<std::string>& operands = arguments.operands();
  const std::uint64_t nonce = tig_nonce(operands[3]);
  tig::Verification verification;
  with_resources(arguments, {}, [&](const Resources& resources) {
    verification = with_tig_statuses([&] {
      const tig::Benchmark benchmark{operands[1], operands[2]};
      return tig::verify(benchmark, nonce, tig::solution_string_from(operands[4]), resources);
    });
  });
  const auto& rejection = verification.verdict.rejection;
  if (rejection) print_aside(formatted("Verification error: Invalid solution: {}\n", rejection->message));
  print_report(arguments, {}, report_of(verification, arguments.has("verbose")));
  return rejection ? ExitStatus::rejected : ExitStatus::done;
}

ExitStatus tig_run(const Arguments& arguments) {
  const std::vector<std::string>& operands = arguments.operands();
  if ((operands.size() > 3) == arguments.has("nonces"))
    throw InputError{ErrorCode::conflicting_options, "give either NONCE or --nonces FIRST..LAST"};
  const auto out = arguments.value(arguments.has("out") ? "out" : "output");
  if (!out) throw InputError{ErrorCode::missing_argument, "name a folder for the outputs with --out"};
  const tig::RunRequest job{.benchmark = {operands[1], operands[2]},
                            .solver = solver_of(arguments),
                            .nonces = operands.size() > 3 ? runs::NonceList{tig_nonce(operands[3]), 1}
                                                          : runs::NonceList::parse(*arguments.value("nonces")),
                            .bundle_size = count_of(arguments, "bundle-size", 1, tig::max_nonces),
                            .jobs = jobs_of(arguments),
                            .out = *out};
  tig::RunReport report;
  with_resources(arguments, {}, [&](const Resources& resources) { report = tig::run(job, resources); });
  print_report(arguments, {}, report_of(report));
  return report.valid() == report.results.size() ? ExitStatus::done : ExitStatus::rejected;
}

ExitStatus tig_proof(const Arguments& arguments) {
  print(tig::Folder{arguments.operands()[1]}.proof(tig_nonce(arguments.operands()[2])));
  return ExitStatus::done;
}

struct TigAction {
  std::string name;
  std::string usage;
  std::size_t least_operands;
  std::size_t most_operands;
  std::vector<Option> options;
  ExitStatus (*run)(const Arguments&);
};

std::vector<TigAction> tig_actions() {
  const std::vector<Option> verify_options{{"ptx", "FILE", "verify: ignored, as no PTX is needed"},
                                           {"gpu", "INDEX", "verify: ignored, as no GPU is needed"},
                                           {"verbose", "", "verify: print the partition before the quality"}};
  const std::vector<Option> run_options{{"nonces", "FIRST..LAST", "run: both included, or a list such as 1,5,10..19"},
                                        {"out", "DIR", "run: the folder for the outputs; running again resumes"},
                                        {"output", "DIR", "run: the same, as tig-runtime spells it"},
                                        {"bundle-size", "N", "run: nonces in a bundle; by default they are all one"},
                                        {"jobs", "N", "run: " + jobs_option().help}};
  return {{"seed", "SETTINGS RAND_HASH NONCE", 3, 3, {}, tig_seed},
          {"verify", "SETTINGS RAND_HASH NONCE SOLUTION", 4, 4, verify_options, tig_verify},
          {"run", "SETTINGS RAND_HASH (NONCE | --nonces FIRST..LAST) --out DIR [OPTION]...", 2, 3,
           joined(run_options, solver_options()), tig_run},
          {"proof", "DIR NONCE", 2, 2, {}, tig_proof}};
}

ExitStatus tig_dispatch(const Arguments& arguments) {
  const std::vector<TigAction> actions = tig_actions();
  const std::vector<std::string>& operands = arguments.operands();
  if (operands.empty()) throw InputError{ErrorCode::missing_argument, "say what to do: tig seed, verify, run or proof"};
  const TigAction& action = action_named(operands.front(), actions);
  for (const TigAction& other : actions)
    for (const Option& option : other.options)
      if (other.name != action.name && arguments.has(option.name))
        throw InputError{ErrorCode::conflicting_options,
                         formatted("--{} goes with tig {}, not tig {}", option.name, other.name, action.name)};
  if (operands.size() - 1 < action.least_operands || operands.size() - 1 > action.most_operands)
    throw InputError{ErrorCode::missing_argument, formatted("usage: seedjudge tig {} {}", action.name, action.usage)};
  return action.run(arguments);
}

Command tig_command() {
  Command command{
      .name = "tig",
      .summary = "Derive, verify and solve nonces of The Innovation Game",
      .run = tig_dispatch,
      .plain_examples = {"run settings.json 00ff --nonces 0..9 --out outputs",
                         "verify settings.json 00ff 3 outputs/3.json", "seed settings.json 00ff 3", "proof outputs 3"}};
  for (const TigAction& action : tig_actions()) {
    command.usage +=
        formatted("{}{} {}", command.usage.empty() ? "" : "\n       seedjudge tig ", action.name, action.usage);
    command.options = joined(command.options, action.options);
  }
  return command;
}

const CommandRegistration tig_registration{110, tig_command};

}  // namespace
}  // namespace seedjudge::cli
