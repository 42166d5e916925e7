#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace seedjudge::hypergraph {

/// cuRAND's XORWOW generator. `Word` is a 32-bit integer, or a vector of them that runs a stream in each lane.
template <class Word>
struct BasicXorwow {
  std::array<Word, 5> words;
  Word counter;

  /// Vectors cannot be returned by value from code that is built for several instruction sets.
  [[gnu::always_inline]] void next(Word& draw) {
    const Word mixed = words[0] ^ (words[0] >> 2);
    words = {words[1], words[2], words[3], words[4], (mixed ^ (mixed + mixed)) ^ words[4] ^ (words[4] << 4)};
    counter += 362437;
    draw = words[4] + counter;
  }
};

struct Xorwow : BasicXorwow<std::uint32_t> {
  /// The state after curand_init(seed, 0, 0).
  static Xorwow seeded(std::uint64_t seed);
  /// The states after curand_init(seed, i, 0), for each i below `count`. They lie 2^67 steps apart.
  static std::vector<Xorwow> streams(std::uint64_t seed, std::uint32_t count);

  std::uint32_t operator()() {
    std::uint32_t draw = 0;
    next(draw);
    return draw;
  }
};

}  // namespace seedjudge::hypergraph
