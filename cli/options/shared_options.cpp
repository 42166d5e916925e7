#include "cli/options/shared_options.hpp"

#include <algorithm>
#include <limits>

#include "arena/challenge/open.hpp"
#include "challenges/registry.hpp"
#include "common/output_file.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::cli {
namespace {

constexpr unsigned max_threads = 1024;

template <class Number>
std::optional<Number> number_of(const Arguments& arguments, const std::string& option, Number least, Number most,
                                std::string_view expected) {
  const auto text = arguments.value(option);
  if (!text) return std::nullopt;
  const auto number = parse_number<Number>(*text);
  // The test is positive, so that NaN fails it.
  if (number && *number >= least && *number <= most) return number;
  throw InputError{number ? ErrorCode::out_of_range : ErrorCode::bad_number,
                   formatted("--{} is {}; it must be {}", option, quote(*text), expected)};
}

}  // namespace

std::vector<Option> joined(std::vector<Option> first, const std::vector<Option>& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::vector<Option> universal_options() {
  return {{"json", "", "print one JSON object, for an error too"},
          {"device", "auto|cpu|gpu", "where to work; auto, the default, takes a GPU if there is one and it pays"},
          {"threads", "N", "how many CPU threads to use; by default one for each core"},
          {"help", "", "show this text", 'h'}};
}

std::optional<unsigned> count_of(const Arguments& arguments, const std::string& option, unsigned least, unsigned most) {
  return number_of(arguments, option, least, most, formatted("a whole number from {} to {}", least, most));
}

unsigned threads_of(const Arguments& arguments) {
  return count_of(arguments, "threads", 1, max_threads).value_or(available_cores());
}

std::optional<Device> device_of(const Arguments& arguments) {
  const std::string name = lower_case(arguments.value("device").value_or("auto"));
  if (name == "auto") return std::nullopt;
  for (const Device device : {Device::cpu, Device::gpu})
    if (name == name_of(device)) return device;
  throw InputError{ErrorCode::unknown_choice,
                   unknown_name("device", name, std::vector<std::string>{"auto", "cpu", "gpu"})};
}

std::vector<Option> instance_options() {
  return {{.name = "track",
           .value_name = "KEY=VALUE,...",
           .help = "the instance's parameters; 'seedjudge list' shows the keys",
           .repeatable = true},
          {"seed", "S", "64 hex digits, or any other text for its SHA-256; with --input it only seeds the solver"},
          {"nonce", "N", "derive another seed from the seed"},
          {.name = "input",
           .value_name = "FILE",
           .help = "your own problem, plain or compressed; - is standard input; may be repeated",
           .repeatable = true}};
}

const AnyChallenge& challenge_named(const std::string& name, const Arguments& arguments) {
  return open_challenge(name, {}, arguments.has("no-sandbox") ? WithoutSandbox::trust : WithoutSandbox::refuse);
}

const AnyChallenge& challenge_of(const Arguments& arguments) {
  const std::vector<std::string>& operands = arguments.operands();
  if (operands.empty())
    throw InputError{ErrorCode::missing_argument, formatted("name a challenge, such as {}; 'seedjudge list' shows them",
                                                            example_challenges().front()->name())};
  const AnyChallenge& challenge = challenge_named(operands.front(), arguments);
  if (operands.size() > 1)
    throw InputError{
        ErrorCode::unexpected_argument,
        formatted("unexpected {}; a file follows --input, and parameters follow --track", quote(operands[1]))};
  return challenge;
}

std::optional<std::uint64_t> nonce_of(const Arguments& arguments) {
  return number_of<std::uint64_t>(arguments, "nonce", 0, std::numeric_limits<std::uint64_t>::max(),
                                  "a whole number from 0 to 2^64 - 1");
}

InstanceRequest instance_of(const Arguments& arguments) {
  std::string track;
  for (const std::string& piece : arguments.values("track")) track += piece + ',';
  const std::vector<std::string> inputs = arguments.values("input");
  return {.challenge = challenge_of(arguments),
          .track = Settings::parse(track),
          .seed = seed_of(arguments, "seed"),
          .nonce = nonce_of(arguments),
          .inputs = {inputs.begin(), inputs.end()}};
}

Option challenge_option() {
  return {.name = "challenge",
          .value_name = "DIR",
          .help = "a challenge folder whose programs may run, if its hash is the one needed; may be repeated",
          .repeatable = true};
}

void open_challenges(const Arguments& arguments) {
  for (const std::string& folder : arguments.values("challenge"))
    challenge_named(names_folder(folder) ? folder : "./" + folder, arguments);
}

Option no_sandbox_option() {
  return {"no-sandbox", "", "if this machine has no sandbox, run a challenge folder's programs with your own rights"};
}

std::vector<Option> solver_options() {
  return joined(
      {{"solver", "NAME", "a built-in solver, or a folder such as ./mine; by default the best for the device"},
       {.name = "set",
        .value_name = "KEY=VALUE",
        .help = "a setting of the solver; may be repeated",
        .repeatable = true},
       {"exec", "COMMAND", "your own solver, run in a sandbox, as in './solver {instance} {solution} {seed}'"}},
      limit_options());
}

SolverRequest solver_of(const Arguments& arguments) {
  SolverRequest request = limits_of(arguments);
  request.name = arguments.value("solver");
  request.command = arguments.value("exec");
  for (const std::string& assignment : arguments.values("set")) request.settings.add(assignment);
  return request;
}

std::vector<Option> limit_options() {
  return {{"time-limit", "SECONDS", "a built-in solver is asked to finish by then, and an external one is killed"},
          {"memory-limit", "SIZE", "the host memory that a solver may take, such as 512M or 4G"},
          {"process-limit", "N",
           formatted("processes and threads of an external solver; by default {}", Limits{}.processes)},
          {"output-limit", "SIZE",
           formatted("the most that it may print, or write to one file; by default {}G", Limits{}.output >> 30)},
          {.name = "share",
           .value_name = "PATH",
           .help = "a file or folder that it may read; may be repeated",
           .repeatable = true},
          {"binary", "", "give it the instance in the challenge's binary format, if it has one"},
          {"no-sandbox", "", "run it with your own rights; only for a solver that you trust"}};
}

SolverRequest limits_of(const Arguments& arguments) {
  constexpr unsigned most_processes = 1 << 20;
  const std::vector<std::string> shared = arguments.values("share");

  return {.binary_files = arguments.has("binary"),
          .limits = {.time = seconds_of(arguments, "time-limit"),
                     .memory = size_of(arguments, "memory-limit"),
                     .processes = count_of(arguments, "process-limit", 1, most_processes).value_or(Limits{}.processes),
                     .output = size_of(arguments, "output-limit").value_or(Limits{}.output)},
          .isolation = {.sandboxed = !arguments.has("no-sandbox"), .shared = {shared.begin(), shared.end()}}};
}

Option verifier_seed_option() {
  return {"verifier-seed", "S", "replay a randomised check with the seed that it reported"};
}

Option recount_option() {
  return {"recount", "N|all", "check a count on a sample of N units, or on all of them however long that takes"};
}

Recount recount_of(const Arguments& arguments) {
  if (lower_case(arguments.value("recount").value_or("")) == "all") return Recount::all();
  const auto units = number_of<std::uint64_t>(arguments, "recount", 1, UINT64_MAX, "a whole number above 0, or all");
  return units ? Recount::sample_of(*units) : Recount{};
}

std::optional<Seed> seed_of(const Arguments& arguments, const std::string& option) {
  if (const auto text = arguments.value(option)) return Seed::from_text(*text);
  return std::nullopt;
}

Option output_option(std::string help) { return {"output", "FILE", std::move(help), 'o'}; }

std::optional<std::filesystem::path> output_of(const Arguments& arguments, const std::string& option) {
  const auto file = arguments.value(option);
  if (file && arguments.has("json") && is_standard_output(*file))
    throw InputError{ErrorCode::conflicting_options,
                     formatted("--json needs standard output for itself; give --{} another file", option)};
  return file;
}

std::optional<std::uint64_t> size_of(const Arguments& arguments, const std::string& option) {
  constexpr double most = 0x1p50;
  const auto text = arguments.value(option);
  if (!text) return std::nullopt;
  if (const auto bytes = parse_size(*text, most)) return static_cast<std::uint64_t>(*bytes);
  throw InputError{ErrorCode::bad_value,
                   formatted("--{} is {}; it must be a size such as 512M or 4G, up to 1024T", option, quote(*text))};
}

std::optional<Seconds> seconds_of(const Arguments& arguments, const std::string& option) {
  const auto seconds =
      number_of(arguments, option, std::numeric_limits<double>::min(), 1e9, "a number of seconds above 0, up to 1e9");
  if (!seconds) return std::nullopt;
  return Seconds{*seconds};
}

}  // namespace seedjudge::cli
