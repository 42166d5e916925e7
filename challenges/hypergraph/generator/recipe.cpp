#include "challenges/hypergraph/generator/recipe.hpp"

#include <bit>
#include <cstring>

#include "challenges/hypergraph/generator/special_functions.hpp"

namespace seedjudge::hypergraph {
namespace {

constexpr float weight_exponent = 2.2864F;
constexpr float size_exponent = 2.5608F;

using Block = std::array<std::uint32_t, 16>;

// The first block of ChaCha12 with a zero nonce, which is how Rust's StdRng starts.
Block chacha12_block(const Seed& key) {
  Block input{0x61707865, 0x3320646e, 0x79622d32, 0x6b206574};
  std::memcpy(&input[4], key.bytes().data(), key.bytes().size());
  Block x = input;
  const auto mix = [&x](unsigned sum, unsigned term, unsigned target, int rotation) {
    x[sum] += x[term];
    x[target] = std::rotl(x[target] ^ x[sum], rotation);
  };
  for (unsigned round = 0; round < 12; ++round) {
    const unsigned slant = round % 2;  // ChaCha alternates column rounds and diagonal rounds.
    for (unsigned a = 0; a < 4; ++a) {
      const unsigned b = 4 + (a + slant) % 4, c = 8 + (a + 2 * slant) % 4, d = 12 + (a + 3 * slant) % 4;
      mix(a, b, d, 16);
      mix(c, d, b, 12);
      mix(a, b, d, 8);
      mix(c, d, b, 7);
    }
  }
  for (unsigned i = 0; i < x.size(); ++i) x[i] += input[i];
  return x;
}

std::array<float, level_count> draw_level_weights(const Seed& seed) {
  const Block words = chacha12_block(seed);
  const auto u = [&words](unsigned i) { return static_cast<float>(words[i] >> 8) * 0x1p-24F; };
  return {20, 20 + 4 * u(0), 19 + 14 * u(1), 20 + 6 * u(2), 1 + 15 * u(3), 0.3F * u(4), 0.1F * u(5), 0.01F * u(6)};
}

}  // namespace

PowerLaw::PowerLaw(std::uint32_t low, std::uint32_t high, float alpha) : low_{low}, high_{high} {
  const ModelMath math;
  const float power = 1 - alpha;
  inverse_power_ = math.rcp(power);
  start_ = math.ex2(math.lg2(static_cast<float>(low)) * power);
  span_ = math.ex2(math.lg2(static_cast<float>(high)) * power) - start_;
}

Recipe::Recipe(const Seed& seed, EdgeId edge_count)
    : size{edge_count},
      size_seed{seed.word(0)},
      weight_seed{seed.word(1)},
      pin_seed{seed.word(2)},
      shuffle_seed{seed.word(3)},
      node_weight{1, max_sampling_weight, weight_exponent},
      edge_size{2, std::min(max_edge_size, edge_count), size_exponent},
      level_weights{draw_level_weights(seed)} {}

NodeRange Recipe::nodes_of(GroupId group) const {
  const std::uint32_t groups = std::bit_floor(group);
  const std::uint32_t index = group - groups;
  const std::uint32_t larger_groups = size % groups;
  return {.first = index * (size / groups) + std::min(index, larger_groups),
          .count = size / groups + (index < larger_groups)};
}

}  // namespace seedjudge::hypergraph
