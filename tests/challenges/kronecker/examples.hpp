#pragma once

#include <nlohmann/json.hpp>

#include "challenges/kronecker/challenge.hpp"
#include "common/text.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/solving.hpp"
#include "tests/support/support.hpp"

namespace seedjudge::kronecker {

using test::fact;
using test::two_threads;

inline const nlohmann::json& known() {
  static const auto figures = nlohmann::json::parse(std::ifstream{"tests/challenges/kronecker/known.json"});
  return figures;
}

inline Partition shape(const std::vector<int>& parts) { return Partition::of(parts); }

inline Instance generated(const std::string& track, std::string_view seed = "test") {
  return Kronecker::generate(Settings::parse(track), Seed::from_text(seed), two_threads());
}

inline Solution solved(const Instance& instance, std::string_view name = "cpu", std::string_view settings = "",
                       const Context& context = two_threads()) {
  return test::run_solver<Kronecker>(instance, name, settings, context).solution.as<Solution>();
}

inline std::string hash_of(const Solution& solution) { return Kronecker::hash_solution(solution, two_threads()).hex(); }

inline Verdict judged(const Instance& instance, const Solution& solution, std::uint64_t nonce = 0,
                      Recount recount = {}) {
  return Kronecker::verify(instance, solution, Seed::from_text("verifier").with_nonce(nonce), two_threads(recount));
}

/// Partitions of large degree, whose coefficients pass 2^64 at n = 40, among others of small degree.
inline BlockJob mixed_block(int n, std::size_t side) {
  BlockJob block = std::get<BlockJob>(generated(concat("n=", n, ",m=", side)));
  for (const nlohmann::json& value : known()["values"])
    if (value["n"] == n && value["g"].get<std::string>().size() > 12)
      for (std::vector<Partition>& list : block.lists) {
        list.pop_back();
        list.insert(list.begin(), shape(value["mu"]));
      }
  return block;
}

}  // namespace seedjudge::kronecker
