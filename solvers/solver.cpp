#include "solvers/solver.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

#include "common/error.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "solvers/estimates.hpp"

namespace seedjudge {
namespace {

struct Registered {
  std::map<std::string, Solver> solvers;  ///< By name.
  Estimates<AnyInstance> estimates;
};

/// By challenge.
std::map<std::string, Registered, std::less<>>& registry() {
  static std::map<std::string, Registered, std::less<>> all;
  return all;
}

const Registered& registered_for(std::string_view challenge) {
  static const Registered nothing;
  const auto found = registry().find(challenge);
  return found != registry().end() ? found->second : nothing;
}

}  // namespace

void register_solver(Solver solver) {
  const std::string challenge = solver.challenge;
  const std::string name = solver.info.name;
  if (!registry()[challenge].solvers.emplace(name, std::move(solver)).second)
    throw std::logic_error{formatted("two solvers of {} are named {}", challenge, name)};
}

std::vector<const Solver*> solvers_of(std::string_view challenge) {
  std::vector<const Solver*> solvers;
  for (const auto& [name, solver] : registered_for(challenge).solvers) solvers.push_back(&solver);
  return solvers;
}

const Solver& find_solver(std::string_view challenge, std::string_view name) {
  std::vector<std::string> known;
  for (const Solver* solver : solvers_of(challenge)) {
    if (solver->info.name == lower_case(name)) return *solver;
    known.push_back(solver->info.name);
  }
  throw InputError{ErrorCode::unknown_solver, unknown_name("solver", name, known)};
}

const Solver& best_solver(std::string_view challenge, Device device) {
  std::vector<const Solver*> solvers = solvers_of(challenge);
  if (device == Device::cpu) std::erase_if(solvers, [](const Solver* one) { return one->info.device == Device::gpu; });
  if (solvers.empty())
    throw InputError{ErrorCode::unknown_solver, formatted("{} has no solver for the {}", challenge, name_of(device))};
  return *std::ranges::max(solvers, {}, [device](const Solver* solver) {
    return std::pair{solver->info.device == device, solver->info.preference};
  });
}

void register_estimates(std::string_view challenge, Estimates<AnyInstance> estimates) {
  registry()[std::string{challenge}].estimates = std::move(estimates);
}

const Estimates<AnyInstance>& estimates_of(std::string_view challenge) { return registered_for(challenge).estimates; }

bool Estimate::is_worth_a_gpu(unsigned threads) const {
  constexpr Seconds start{0.3};
  constexpr double bytes_per_second = 8e9;
  return on_one_core / threads > start + Seconds{copied_bytes / bytes_per_second};
}

}  // namespace seedjudge
