#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace seedjudge::hypergraph {

/// One step of XORWOW's linear part. `Word` is a 32-bit integer, or a vector of them with a stream in each lane.
template <class Word>
[[gnu::always_inline]] inline void xorshift(std::array<Word, 5>& words) {
  const Word mixed = words[0] ^ (words[0] >> 2);
  words = {words[1], words[2], words[3], words[4], (mixed ^ (mixed + mixed)) ^ words[4] ^ (words[4] << 4)};
}

/// cuRAND's default generator, for the CPU.
struct Xorwow {
  static constexpr std::uint32_t counter_step = 362437;

  /// The state after curand_init(seed, 0, 0).
  static Xorwow seeded(std::uint64_t seed);
  /// The states after curand_init(seed, i, 0), for each i below `count`. They lie 2^67 steps apart.
  static std::vector<Xorwow> streams(std::uint64_t seed, std::uint32_t count);

  std::uint32_t operator()() {
    xorshift(words);
    counter += counter_step;
    return words[4] + counter;
  }

  std::array<std::uint32_t, 5> words;
  std::uint32_t counter;
};

}  // namespace seedjudge::hypergraph
