#pragma once

#include <bit>
#include <cstdint>

#include "common/system/compiler.hpp"

namespace seedjudge::hypergraph {

struct Quadratic {
  std::int32_t c0, c1, c2;
};

struct QuadraticTables {
  Quadratic lg2[64];
  Quadratic ex2[64];
  Quadratic rcp[128];
};

extern const QuadraticTables quadratic_tables;

/// Emulates Hopper's lg2, ex2 and rcp instructions (.approx.ftz.f32) bit for bit on every input, in integer arithmetic.
/// Each is a piecewise quadratic with a truncated square. Seeded instances depend on their last bit, so libm cannot
/// replace them.
class ModelMath {
 public:
  ModelMath() : tables_{&quadratic_tables} {}
  SEEDJUDGE_HOST_DEVICE explicit ModelMath(const QuadraticTables* tables) : tables_{tables} {}

  SEEDJUDGE_HOST_DEVICE float lg2(float value) const {
    const Fields in{value};
    if (in.exponent == 0) return from_bits(sign_bit | infinity);
    if (in.sign != 0 || in.is_nan()) return from_bits(nan);
    if (in.exponent == 255) return value;
    if (value == 1) return 0;
    const Quadratic row = tables_->lg2[in.mantissa >> 17];
    const std::int64_t x = in.mantissa & 0x1ffff;
    const std::int64_t fixed = (((std::int64_t{row.c0} << 12) + row.c1 * x + 2 * row.c2 * square(x) + 0x3345) >> 2) +
                               (std::int64_t{in.exponent - 127} << 36);
    // The conversion to double is exact; dropping its low bits truncates to a float's 24.
    const auto magnitude = std::bit_cast<std::uint64_t>(static_cast<double>(fixed < 0 ? ~fixed : fixed));
    return static_cast<float>(std::bit_cast<double>(magnitude >> 29 << 29)) * (fixed < 0 ? -0x1p-36F : 0x1p-36F);
  }

  SEEDJUDGE_HOST_DEVICE float ex2(float value) const {
    const Fields in{value};
    if (in.exponent >= 127 + 7) return from_bits(in.is_nan() ? nan : in.sign != 0 ? 0 : infinity);
    auto fixed = static_cast<std::int32_t>(value * 0x1p23F);
    fixed -= fixed < 0 && (fixed & mantissa_mask) != 0;  // The hardware negates a fraction by inverting its bits.
    const int exponent = (fixed >> 23) + 127;
    if (exponent <= 0) return 0;
    const Quadratic row = tables_->ex2[(fixed & mantissa_mask) >> 17];
    const std::int64_t x = fixed & 0x1ffff;
    return assemble(0, exponent, (std::int64_t{row.c0} << 13) + row.c1 * x + row.c2 * square(x) + 0x77e2);
  }

  SEEDJUDGE_HOST_DEVICE float rcp(float value) const {
    const Fields in{value};
    if (in.is_nan()) return from_bits(nan);
    if (in.exponent == 0) return from_bits(in.sign | infinity);
    if (in.exponent + (in.mantissa != 0) >= 254) return from_bits(in.sign);
    if (in.mantissa == 0) return from_bits(in.sign | (254 - in.exponent) << 23);
    const Quadratic row = tables_->rcp[in.mantissa >> 16];
    const std::int64_t x = in.mantissa & 0xffff;
    return assemble(in.sign, 253 - in.exponent,
                    (std::int64_t{row.c0} << 13) + row.c1 * x + row.c2 * square(x << 1) + 0x47e7);
  }

 private:
  static constexpr std::uint32_t sign_bit = 0x80000000;
  static constexpr std::uint32_t infinity = 0x7f800000;
  static constexpr std::uint32_t nan = 0x7fffffff;
  static constexpr std::uint32_t mantissa_mask = 0x7fffff;

  struct Fields {
    SEEDJUDGE_HOST_DEVICE explicit Fields(float value) {
      const auto bits = std::bit_cast<std::uint32_t>(value);
      sign = bits & sign_bit;
      exponent = static_cast<int>((bits & infinity) >> 23);
      mantissa = bits & mantissa_mask;
    }
    SEEDJUDGE_HOST_DEVICE bool is_nan() const { return exponent == 255 && mantissa != 0; }

    std::uint32_t sign;
    int exponent;
    std::uint32_t mantissa;
  };

  SEEDJUDGE_HOST_DEVICE static float from_bits(std::uint32_t bits) { return std::bit_cast<float>(bits); }

  // `significand` has 38 fraction bits.
  SEEDJUDGE_HOST_DEVICE static float assemble(std::uint32_t sign, int exponent, std::int64_t significand) {
    return from_bits(sign | static_cast<std::uint32_t>(((exponent - 1) << 23) + (significand >> 15)));
  }

  // Half the sum, over the set bits i of a 17-bit x, of x >> (18 - i). Products of two high bits all survive the
  // truncation and products of two low bits never do, which leaves only the mixed ones to sum.
  SEEDJUDGE_HOST_DEVICE static std::int64_t square(std::uint32_t x) {
    const std::uint32_t high = x >> 9;
    const std::uint32_t low = x & 0x1ff;
    std::uint32_t sum = high * high / 2;
    for (unsigned bit = 1; bit < 8; ++bit) sum += ((high >> bit) & 1) * (low >> (9 - bit));
    return sum;
  }

  const QuadraticTables* tables_;
};

}  // namespace seedjudge::hypergraph
