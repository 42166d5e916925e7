#include "verifier/recount.hpp"

#include <cmath>

#include "common/text/format.hpp"

namespace seedjudge {
namespace {

/// Rounds up to two significant digits, because the cost is only an estimate.
std::string cost_text(Seconds cost) {
  const double minutes = cost / std::chrono::minutes{1};
  const bool in_hours = minutes >= 120;
  const double count = in_hours ? minutes / 60 : minutes;
  const double step = std::pow(10, std::floor(std::log10(count)) - 1);
  return formatted("{}{}", std::llround(std::ceil(count / step) * step), in_hours ? " core-hours" : " core-minutes");
}

}  // namespace

Recount resolve_recount(Recount recount, const AnyChallenge& challenge, const AnyInstance& instance,
                        std::uint64_t solutions, std::string_view remedy) {
  if (recount.scope != Recount::Scope::affordable) return recount;
  const Seconds cost = challenge.recount_cost(instance) * static_cast<double>(solutions);
  if (cost <= affordable_recount_cost) return Recount::all();
  throw InputError{
      ErrorCode::limit_exceeded,
      formatted("only a full recount proves {}, and it would take about {}, past the default limit of {}; {}",
                solutions == 1 ? "this answer" : formatted("these {} answers", solutions), cost_text(cost),
                cost_text(affordable_recount_cost), remedy)};
}

double chance_to_miss(std::uint64_t units, std::uint64_t sample, std::uint64_t wrong) {
  if (sample + wrong > units) return 0;
  double chance = 1;
  for (std::uint64_t draw = 0; draw < sample; ++draw)
    chance *= static_cast<double>(units - wrong - draw) / static_cast<double>(units - draw);
  return chance;
}

double chance_to_detect(std::uint64_t units, std::uint64_t sample, std::uint64_t wrong) {
  if (sample + wrong > units) return 1;
  double log_of_miss = 0;
  for (std::uint64_t draw = 0; draw < sample; ++draw)
    log_of_miss += std::log1p(-static_cast<double>(wrong) / static_cast<double>(units - draw));
  return std::abs(std::expm1(log_of_miss));
}

}  // namespace seedjudge
