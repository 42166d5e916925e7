#include "challenges/hypergraph/generator/xorwow.hpp"

namespace seedjudge::hypergraph {
namespace {

using Words = std::array<std::uint32_t, 5>;
constexpr unsigned state_bits = 8 * sizeof(Words);

// A linear map over GF(2) of the five words, tabulated for each group of four input bits.
class BitMatrix {
 public:
  template <class LinearMap>
  static BitMatrix of(const LinearMap& map) {
    BitMatrix matrix;
    for (unsigned bit = 0; bit < state_bits; ++bit) {
      Words unit{};
      unit[bit / 32] = 1U << (bit % 32);
      const Words image = map(unit);
      for (unsigned nibble = 0; nibble < 16; ++nibble)
        if ((nibble >> (bit % 4)) & 1) add(matrix.images_[bit / 4][nibble], image);
    }
    return matrix;
  }

  Words operator()(const Words& words) const {
    Words image{};
    for (unsigned word = 0; word < words.size(); ++word)
      for (unsigned nibble = 0; nibble < 8; ++nibble)
        add(image, images_[8 * word + nibble][(words[word] >> (4 * nibble)) & 15]);
    return image;
  }

 private:
  static void add(Words& sum, const Words& term) {
    for (unsigned word = 0; word < sum.size(); ++word) sum[word] ^= term[word];
  }

  std::array<std::array<Words, 16>, state_bits / 4> images_{};
};

BitMatrix jump_between_streams() {
  constexpr int log2_of_steps = 67;
  BitMatrix jump = BitMatrix::of([](Words words) {
    xorshift(words);
    return words;
  });
  for (int doubling = 0; doubling < log2_of_steps; ++doubling)
    jump = BitMatrix::of([&](const Words& words) { return jump(jump(words)); });
  return jump;
}

}  // namespace

Xorwow Xorwow::seeded(std::uint64_t seed) {
  const std::uint32_t low = 1099087573U * (static_cast<std::uint32_t>(seed) ^ 0xaad26b49U);
  const std::uint32_t high = 2591861531U * (static_cast<std::uint32_t>(seed >> 32) ^ 0xf7dcefddU);
  return {{123456789 + low, 362436069 ^ low, 521288629 + high, 88675123 ^ high, 5783321 + low}, 6615241 + high + low};
}

std::vector<Xorwow> Xorwow::streams(std::uint64_t seed, std::uint32_t count) {
  static const BitMatrix jump = jump_between_streams();
  std::vector<Xorwow> streams(count, seeded(seed));
  for (std::uint32_t i = 1; i < count; ++i) streams[i].words = jump(streams[i - 1].words);
  return streams;
}

}  // namespace seedjudge::hypergraph
