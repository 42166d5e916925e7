#include "challenges/registry.hpp"
#include "solvers/solver.hpp"

extern "C" bool solves_validly(const char* name, const char* track) {
  using namespace seedjudge;
  ThreadPool threads{2};
  const Context context{threads};
  const AnyChallenge& challenge = find_challenge(name);
  const Settings keys = Settings::parse(track).completed(challenge.info().seeded_keys, "track key");
  const AnyInstance instance = challenge.generate(keys, Seed{}, context);
  const Solver& solver = best_solver(name, Device::cpu);
  const auto solved = solver.solve(instance, {context, Settings{}.completed(solver.info.settings, "setting")});
  return challenge.verify(instance, solved.solution, Seed{}, context).valid();
}
