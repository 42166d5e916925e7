#include "challenges/hypergraph/balance/limits.hpp"

#include <algorithm>
#include <bit>
#include <boost/multiprecision/cpp_int.hpp>
#include <cmath>

namespace seedjudge::hypergraph {
namespace {

using Exact = boost::multiprecision::number<boost::multiprecision::cpp_int_backend<>, boost::multiprecision::et_off>;

Exact power_of_ten(unsigned places) { return pow(Exact{10}, places); }

/// Returns the integers in [least / denominator, most / denominator], clamped to [0, total].
WeightLimits limits_between(const Exact& least, const Exact& most, const Exact& denominator, Weight total) {
  return {.least = least > 0 ? static_cast<Weight>((least + denominator - 1) / denominator) : 0,
          .most = most < total * denominator ? static_cast<Weight>(most / denominator) : total};
}

WeightLimits with_slack(Weight share, Weight total, Decimal epsilon) {
  return {.most = static_cast<Weight>(std::min<unsigned __int128>(total, share + epsilon.times(share)))};
}

}  // namespace

WeightLimits epsilon_limits(Weight total, PartId parts, Decimal epsilon) {
  return with_slack(even_share(total, parts), total, epsilon);
}

std::vector<WeightLimits> share_limits(Weight total, std::span<const Decimal> shares, Decimal epsilon) {
  const unsigned places = std::ranges::max(shares, {}, &Decimal::places).places;
  const auto whole = [places](Decimal share) { return share.digits * power_of_ten(places - share.places); };
  Exact sum = 0;
  for (const Decimal share : shares) sum += whole(share);
  std::vector<WeightLimits> limits;
  for (const Decimal share : shares)
    limits.push_back(with_slack(static_cast<Weight>((total * whole(share) + sum - 1) / sum), total, epsilon));
  return limits;
}

WeightLimits ubfactor_limits(Weight total, PartId parts, Decimal b) {
  const unsigned levels = std::bit_width(parts - 1);
  const Exact half = 50 * power_of_ten(b.places);
  return limits_between(total * pow(half - b.digits, levels), total * pow(half + b.digits, levels),
                        parts * pow(half, levels), total);
}

WeightLimits ispd98_limits(Weight total, PartId parts, Decimal b) {
  const Exact hundred = 100 * power_of_ten(b.places);
  const Exact margin = Exact{b.digits} * parts;
  return limits_between(total * (hundred - margin), total * (hundred + margin), parts * hundred, total);
}

WeightLimits tig_limits(NodeId nodes, PartId parts) {
  return {.most = static_cast<Weight>(std::ceil(static_cast<float>(nodes) / static_cast<float>(parts) * 1.03F))};
}

}  // namespace seedjudge::hypergraph
