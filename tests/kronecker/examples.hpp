#pragma once

#include <nlohmann/json.hpp>

#include "challenges/kronecker/challenge.hpp"
#include "common/text.hpp"
#include "solvers/solver.hpp"
#include "tests/scratch.hpp"
#include "tests/support.hpp"

namespace seedjudge::kronecker {

inline const Context& on_two_threads() {
  static ThreadPool threads{2};
  static const Context context{threads};
  return context;
}

inline const nlohmann::json& known() {
  static const auto figures = nlohmann::json::parse(std::ifstream{"tests/kronecker/known.json"});
  return figures;
}

inline Partition shape(const std::vector<int>& parts) { return Partition::of(parts); }

inline Instance generated(const std::string& track, std::string_view seed = "test") {
  return Kronecker::generate(Settings::parse(track), Seed::from_text(seed), on_two_threads());
}

inline Solution solved(const Instance& instance, std::string_view name = "cpu", std::string_view settings = "",
                       const Context& context = on_two_threads()) {
  const Solver& solver = find_solver(Kronecker::name, name);
  const SolveRequest request{.context = context,
                             .settings = Settings::parse(settings).completed(solver.info.settings, "setting")};
  return solver.solve(AnyInstance::holding(Instance{instance}), request).solution.as<Solution>();
}

inline std::string hash_of(const Solution& solution) {
  return Kronecker::hash_solution(solution, on_two_threads()).hex();
}

inline Verdict judged(const Instance& instance, const Solution& solution, std::uint64_t nonce = 0,
                      std::optional<std::uint64_t> recount = std::nullopt) {
  return Kronecker::verify(instance, solution, Seed::from_text("verifier").with_nonce(nonce),
                           {.threads = on_two_threads().threads, .recount = recount});
}

template <class Value>
Value fact(const Facts& facts, std::string_view name) {
  const auto found = std::ranges::find(facts, name, &Fact::name);
  if (found == facts.end()) throw std::out_of_range{std::string{name}};
  return std::get<Value>(found->value);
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
