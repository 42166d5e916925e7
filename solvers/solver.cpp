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

/// By challenge, then by name.
std::map<std::pair<std::string, std::string>, Solver>& registry() {
  static std::map<std::pair<std::string, std::string>, Solver> solvers;
  return solvers;
}

}  // namespace

void register_solver(Solver solver) {
  std::pair key{solver.challenge, solver.info.name};
  if (!registry().emplace(key, std::move(solver)).second)
    throw std::logic_error{formatted("two solvers of {} are named {}", key.first, key.second)};
}

std::vector<const Solver*> solvers_of(std::string_view challenge) {
  std::vector<const Solver*> solvers;
  for (const auto& [key, solver] : registry())
    if (solver.challenge == challenge) solvers.push_back(&solver);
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

namespace {

std::map<std::string_view, Estimates<AnyInstance>>& all_estimates() {
  static std::map<std::string_view, Estimates<AnyInstance>> estimates;
  return estimates;
}

}  // namespace

bool Estimate::is_worth_a_gpu(unsigned threads) const {
  constexpr Seconds start{0.3};
  constexpr double bytes_per_second = 8e9;
  return on_one_core / threads > start + Seconds{copied_bytes / bytes_per_second};
}

void register_estimates(std::string_view challenge, Estimates<AnyInstance> estimates) {
  all_estimates()[challenge] = std::move(estimates);
}

const Estimates<AnyInstance>& estimates_of(std::string_view challenge) {
  static const Estimates<AnyInstance> none;
  const auto found = all_estimates().find(challenge);
  return found != all_estimates().end() ? found->second : none;
}

}  // namespace seedjudge
