#pragma once

#include <cstdint>

#include "common/system/compiler.hpp"

#ifdef __CUDA_ARCH__
#define SEEDJUDGE_UNROLL _Pragma("unroll")
#elif defined(__CUDACC__)
#define SEEDJUDGE_UNROLL
#else
#define SEEDJUDGE_UNROLL _Pragma("GCC unroll 16")
#endif

// Compiles a second version of a hot function, for processors that have popcount and bit-scan instructions.
#define SEEDJUDGE_BIT_INSTRUCTIONS SEEDJUDGE_AVX2_CLONE
// Marks the callees of such a function, which use those instructions only if they are inlined into it.
#define SEEDJUDGE_INLINED __attribute__((always_inline))

// Sets held in one word of 32, 64 or 128 bits.
namespace seedjudge::census {

__extension__ using Word128 = unsigned __int128;

template <class Word>
inline constexpr int bits_in = 8 * sizeof(Word);

template <class Word>
SEEDJUDGE_HOST_DEVICE constexpr Word only(int member) {
  return Word{1} << member;
}

template <class Word>
SEEDJUDGE_HOST_DEVICE constexpr Word all_below(int count) {
  return count == bits_in<Word> ? ~Word{0} : only<Word>(count) - 1;
}

template <class Word>
SEEDJUDGE_HOST_DEVICE constexpr bool has(Word set, int member) {
  return ((set >> member) & 1) != 0;
}

template <class Word>
SEEDJUDGE_HOST_DEVICE int size_of(Word set) {
  if constexpr (sizeof(Word) == 16) {
    return size_of(static_cast<std::uint64_t>(set)) + size_of(static_cast<std::uint64_t>(set >> 64));
  } else {
#ifdef __CUDA_ARCH__
    return sizeof(Word) == 4 ? __popc(set) : __popcll(set);
#else
    return __builtin_popcountll(set);
#endif
  }
}

/// The set must not be empty. A GPU finds the highest member in one instruction, and the lowest in two.
template <class Word>
SEEDJUDGE_HOST_DEVICE int highest(Word set) {
  if constexpr (sizeof(Word) == 16) {
    const auto upper = static_cast<std::uint64_t>(set >> 64);
    return upper != 0 ? 64 + highest(upper) : highest(static_cast<std::uint64_t>(set));
  } else {
#ifdef __CUDA_ARCH__
    return sizeof(Word) == 4 ? 31 - __clz(set) : 63 - __clzll(set);
#else
    return 63 ^ __builtin_clzll(set);
#endif
  }
}

template <class Word>
SEEDJUDGE_HOST_DEVICE int take_highest(Word& set) {
  const int member = highest(set);
  set ^= only<Word>(member);
  return member;
}

/// A bit-sliced counter for each bit position of a word, so that one operation updates all the counters.
template <class Word, int Digits>
class Counters {
 public:
  SEEDJUDGE_HOST_DEVICE void increment(Word set) {
    SEEDJUDGE_UNROLL
    for (Word& digit : digits_) {
      const Word carry = digit & set;
      digit ^= set;
      set = carry;
    }
  }

  SEEDJUDGE_HOST_DEVICE void decrement(Word set) {
    SEEDJUDGE_UNROLL
    for (Word& digit : digits_) {
      digit ^= set;
      set &= digit;
    }
  }

  /// The members of `set` whose counters are largest.
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE Word largest(Word set) const {
    SEEDJUDGE_UNROLL
    for (int place = Digits - 1; place >= 0; --place) {
      const Word with_digit = set & digits_[place];
      set = with_digit != 0 ? with_digit : set;
    }
    return set;
  }

  /// The positions whose counters are less than `bound`, which is below 2^Digits.
  [[nodiscard]] SEEDJUDGE_HOST_DEVICE Word below(int bound) const {
    Word less = 0;
    SEEDJUDGE_UNROLL
    for (int place = 0; place < Digits; ++place)
      less = has(bound, place) ? less | ~digits_[place] : less & ~digits_[place];
    return less;
  }

 private:
  Word digits_[Digits] = {};
};

}  // namespace seedjudge::census
