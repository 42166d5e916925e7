#include "challenges/registry.hpp"
#include "common/text/format.hpp"
#include "contest/rules/rules_file.hpp"
#include "solvers/solver.hpp"

namespace seedjudge::contest {

std::string default_rules_text() {
  std::string text = R"(# The server reads this file again whenever it changes.
# Boards with kind = judged need a worker, which runs the entrants' code:
#   seedjudge contest token lab --worker --data DIR > worker.token
#   seedjudge worker --server URL --token-file worker.token
title = A seedjudge contest
requests_per_second = 100
max_storage = 20G
# private = yes
# statement = welcome.md

# These hold for every board that does not say otherwise.
# opens = 2030-01-01 09:00 UTC
# closes = 2030-01-31 18:00 UTC
attempts_per_day = 50
nonces = 16..256
time_per_nonce = 60s
max_upload = 256M
)";
  for (const AnyChallenge* challenge : example_challenges()) {
    const ChallengeInfo& info = challenge->info();
    if (info.standard_tracks.empty()) continue;
    const std::string keys = formatted("challenge = {}\ntrack = {}\n", challenge->name(), info.standard_tracks.front());
    text += formatted("\n[{}]\n{}", challenge->name(), keys);
    if (info.ranking == Ranking::time) {
      text += "kind = judged\n# machine = gpu\n";
      for (const Solver* solver : solvers_of(challenge->name()))
        text += formatted("# baseline = {}\n", solver->info.name);
    } else {
      text += formatted(
          "\n# With a seed, or with input = FILE, everyone gets the same instances.\n[{}-fixed]\n{}seed = "
          "{}\ninstances = 3\n",
          challenge->name(), keys, Seed::from_entropy().hex());
    }
  }
  return text;
}

}  // namespace seedjudge::contest
