#pragma once

#include "arena/pipeline.hpp"
#include "cli/options/arguments.hpp"

// Options that several commands take, and how they are read. Every fault is an InputError.
namespace seedjudge::cli {

std::vector<Option> joined(std::vector<Option> first, const std::vector<Option>& second);

std::vector<Option> universal_options();
unsigned threads_of(const Arguments& arguments);
std::optional<Device> device_of(const Arguments& arguments);

std::vector<Option> instance_options();
/// The challenge of this name or folder, whose programs --no-sandbox allows to run on a machine without a sandbox.
const AnyChallenge& challenge_named(const std::string& name, const Arguments& arguments);
/// The challenge that the only operand names.
const AnyChallenge& challenge_of(const Arguments& arguments);
std::optional<std::uint64_t> nonce_of(const Arguments& arguments);
InstanceRequest instance_of(const Arguments& arguments);

/// --challenge, for a command that learns its challenge from a stored run or a server.
Option challenge_option();
/// Opens the folders that it names, so that `identified_challenge` finds them.
void open_challenges(const Arguments& arguments);
/// --no-sandbox, for a command that may run a challenge folder's programs but runs no solver.
Option no_sandbox_option();

/// --solver, --set and --exec, then `limit_options`.
std::vector<Option> solver_options();
SolverRequest solver_of(const Arguments& arguments);
/// The limits, and what an external solver sees.
std::vector<Option> limit_options();
/// A request with the limits and isolation, but no solver yet.
SolverRequest limits_of(const Arguments& arguments);

Option verifier_seed_option();
Option recount_option();
Recount recount_of(const Arguments& arguments);
std::optional<Seed> seed_of(const Arguments& arguments, const std::string& option);

Option output_option(std::string help);
std::optional<std::filesystem::path> output_of(const Arguments& arguments, const std::string& option = "output");

std::optional<unsigned> count_of(const Arguments& arguments, const std::string& option, unsigned least, unsigned most);
/// Bytes, from "1500", "512M" or "1.5GiB". Units are powers of 1024.
std::optional<std::uint64_t> size_of(const Arguments& arguments, const std::string& option);
std::optional<Seconds> seconds_of(const Arguments& arguments, const std::string& option);

}  // namespace seedjudge::cli
