#include "solvers/estimates.hpp"

#include <map>

namespace seedjudge {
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
