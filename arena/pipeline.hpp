#pragma once

#include <mutex>

#include "arena/plan.hpp"

// The steps from a seed to a verdict. Every command that runs a solver is a loop over `execute`.
namespace seedjudge {

/// One instance of a plan. An empty item is the instance that the request itself names.
struct WorkItem {
  std::optional<Seed> seed;  ///< These replace the request's, for the instance and for the solver's seed.
  std::optional<std::uint64_t> nonce;
  std::optional<AnyInstance> instance;     ///< If the caller has it already, as with a shard or a file read once.
  std::optional<Description> description;  ///< Of that instance, if the caller has that too.
  bool is_judged = true;                   ///< False if the verdict is passed elsewhere, as on a shard.
  bool judges_saves = true;                ///< False if nobody looks at the answers that the solver saved on its way.
  JobCache cache;                          ///< The shards of one instance share theirs.
  std::mutex* solver_turn = nullptr;       ///< It is held while the solver runs, so that items can share a GPU.
};

/// Makes the instance, runs the solver by the judge's clock, and verifies the answer on the CPU. A solver that gives no
/// answer gets a rejection whose code is its outcome. `resources.device` says where instances are generated, while the
/// plan says where they are solved. It writes no file, and the start of a GPU is in none of the timings.
Result execute(const Plan& plan, const WorkItem& item, const Resources& resources);

/// The first step of `execute`, for a caller that needs the instance itself.
struct MadeInstance {
  AnyInstance instance;
  Result result;  ///< It has the description and the timings so far.
};
MadeInstance make_instance(const InstanceSource& source, const Resources& resources);

/// Plans and executes one request, and writes its output if the solution is valid. Throws SolverError if a linked
/// solver gives up.
Result solve(Request request, const Resources& resources);

/// Writes the result's solution if it is valid, and notes that in the result.
void write_output(const AnyChallenge& challenge, const std::filesystem::path& file, Result& result,
                  const Resources& resources);

/// Judges a solution that lies in memory or in a file. A malformed file is rejected.
using GivenSolution = std::variant<AnySolution, std::filesystem::path>;
Result verify(InstanceRequest instance, const GivenSolution& solution, const Resources& resources,
              const std::optional<Seed>& verifier_seed = {});

/// Makes an instance, and writes it if there is an `output`. With input files, that converts them.
Result generate(InstanceRequest instance, const std::optional<std::filesystem::path>& output,
                const Resources& resources);

}  // namespace seedjudge
