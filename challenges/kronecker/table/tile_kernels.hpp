#pragma once

#include <algorithm>
#include <cstring>
#include <utility>

#include "challenges/kronecker/table/products.hpp"
#include "common/system/compiler.hpp"

#ifdef __x86_64__
#include <immintrin.h>
#endif

// Computes one tile of a slab's coefficients on one core. products.cpp has the compiler vectorise these plain loops
// once for each instruction set. Only the innermost int8 product is written by hand for each.
namespace seedjudge::kronecker::tiles {

struct Tile {
  std::uint32_t i;
  Range j;
  Range k;
  bool on_diagonal;  ///< Only k <= j is wanted.

  /// The number of values of k that the first `rows_j` rows of the tile need.
  [[nodiscard]] std::uint32_t width(std::uint32_t rows_j) const {
    return on_diagonal ? std::min(rows_j, k.size()) : k.size();
  }
};

inline constexpr std::uint32_t panel_rows = 64;
inline constexpr std::uint32_t panels = tile_side / panel_rows;
inline constexpr std::uint32_t chunk_quads = 64;  ///< A quad is four classes. This many quads are packed at a time.
inline constexpr std::uint32_t heavy_chunk = 64;  ///< This many heavy classes are packed at a time.
inline constexpr std::uint32_t rows_at_once = 4;  ///< The rows j of an innermost product.
inline constexpr std::uint32_t pitch = tile_side + 16;  ///< The padding avoids cache set conflicts between rows.

template <class Byte>
using Panel = Byte[chunk_quads][panel_rows][4];

struct alignas(64) Scratch {
  Panel<std::uint8_t> scaled[panels];
  Panel<std::int8_t> plain[panels];
  std::int32_t sums[tile_side][pitch];
  double heavy_scaled[heavy_chunk][pitch];
  double heavy_plain[heavy_chunk][pitch];
  // The results, over the even and the odd classes.
  std::int32_t rests[2][tile_side][pitch];
  double estimates[2][tile_side][pitch];
};

// Each `multiply` multiplies four rows j, starting at `row`, by a panel of rows k over `quads` groups of four classes,
// and adds the products to `sums`.
struct Portable {
  using Doubles = double __attribute__((vector_size(16)));

  static void multiply(const Panel<std::uint8_t>& a, std::uint32_t row, const Panel<std::int8_t>& b,
                       std::uint32_t quads, std::int32_t* __restrict sums) {
    for (std::uint32_t j = 0; j < rows_at_once; ++j)
      for (std::uint32_t quad = 0; quad < quads; ++quad) {
        const std::uint8_t* x = a[quad][row + j];
        for (std::uint32_t k = 0; k < panel_rows; ++k) {
          const std::int8_t* y = b[quad][k];
          sums[j * pitch + k] += x[0] * y[0] + x[1] * y[1] + x[2] * y[2] + x[3] * y[3];
        }
      }
  }
};

#ifdef __x86_64__
#define SEEDJUDGE_AVX2 gnu::target("avx2")
#define SEEDJUDGE_AVX512_VNNI gnu::target("avx512f,avx512bw,avx512dq,avx512vl,avx512vnni")

inline std::int32_t word_at(const std::uint8_t* bytes) {
  std::int32_t word = 0;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

struct Avx2 {
  using Doubles = double __attribute__((vector_size(32)));
  using Words = std::int32_t __attribute__((vector_size(32), aligned(4), may_alias));

  /// AVX2's byte multiply-add would saturate, so the even and the odd bytes are widened to 16 bits separately.
  [[SEEDJUDGE_AVX2]] static void multiply(const Panel<std::uint8_t>& a, std::uint32_t row, const Panel<std::int8_t>& b,
                                          std::uint32_t quads, std::int32_t* sums) {
    for (std::uint32_t k = 0; k < panel_rows; k += 16) {
      Words own[rows_at_once][2] = {};
      for (std::uint32_t quad = 0; quad < quads; ++quad) {
        __m256i even[2];
        __m256i odd[2];
        for (std::uint32_t half = 0; half < 2; ++half) {
          const __m256i y = _mm256_load_si256(reinterpret_cast<const __m256i*>(b[quad][k + 8 * half]));
          even[half] = _mm256_srai_epi16(_mm256_slli_epi16(y, 8), 8);
          odd[half] = _mm256_srai_epi16(y, 8);
        }
        for (std::uint32_t j = 0; j < rows_at_once; ++j) {
          const __m256i x = _mm256_set1_epi32(word_at(a[quad][row + j]));
          for (std::uint32_t half = 0; half < 2; ++half)
            own[j][half] += Words(_mm256_madd_epi16(x & _mm256_set1_epi16(255), even[half])) +
                            Words(_mm256_madd_epi16(_mm256_srli_epi16(x, 8), odd[half]));
        }
      }
      for (std::uint32_t j = 0; j < rows_at_once; ++j)
        for (std::uint32_t half = 0; half < 2; ++half)
          *reinterpret_cast<Words*>(sums + j * pitch + k + 8 * half) += own[j][half];
    }
  }
};

struct Avx512Vnni {
  using Doubles = double __attribute__((vector_size(64)));
  using Words = std::int32_t __attribute__((vector_size(64), may_alias));

  [[SEEDJUDGE_AVX512_VNNI, gnu::noinline]] static void multiply(const Panel<std::uint8_t>& a, std::uint32_t row,
                                                                const Panel<std::int8_t>& b, std::uint32_t quads,
                                                                std::int32_t* sums) {
    Words own[rows_at_once][4];
#pragma GCC unroll 16
    for (std::uint32_t at = 0; at < 16; ++at)
      own[at / 4][at % 4] = *reinterpret_cast<const Words*>(sums + at / 4 * pitch + at % 4 * 16);
    for (std::uint32_t quad = 0; quad < quads; ++quad) {
#pragma GCC unroll 16
      for (std::uint32_t at = 0; at < 16; ++at)
        own[at / 4][at % 4] =
            Words(_mm512_dpbusd_epi32(__m512i(own[at / 4][at % 4]), _mm512_set1_epi32(word_at(a[quad][row + at / 4])),
                                      _mm512_load_si512(b[quad][at % 4 * 16])));
    }
#pragma GCC unroll 16
    for (std::uint32_t at = 0; at < 16; ++at)
      *reinterpret_cast<Words*>(sums + at / 4 * pitch + at % 4 * 16) = own[at / 4][at % 4];
  }
};
#endif

/// A class where the slab's character is not 0 modulo the prime. The others, a third or more, are skipped.
struct LiveClass {
  const std::int8_t* residues;
  std::int16_t weight;    ///< χ_i times the class's factor.
  std::int16_t fraction;  ///< weight / prime, in units of 2^-16.
};

/// A residue times the class's weight, reduced to between 0 and the prime.
inline std::uint8_t scaled(std::int16_t residue, const LiveClass& live, std::int16_t prime) {
  const auto quotient = static_cast<std::int16_t>(residue * live.fraction >> 16);
  return static_cast<std::uint8_t>(residue * live.weight - quotient * prime);
}

inline void pack_quad(const LiveClass* four, std::int16_t prime, std::size_t j, std::size_t k,
                      std::uint8_t* __restrict a, std::int8_t* __restrict b) {
  const LiveClass live[4] = {four[0], four[1], four[2], four[3]};
  for (std::size_t row = 0; row < panel_rows; ++row)
    for (std::size_t at = 0; at < 4; ++at) a[4 * row + at] = scaled(live[at].residues[j + row], live[at], prime);
  for (std::size_t row = 0; row < panel_rows; ++row)
    for (std::size_t at = 0; at < 4; ++at) b[4 * row + at] = live[at].residues[k + row];
}

/// A slab's live classes for each prime and parity, padded to a multiple of four. All its tiles share them.
struct LiveClasses {
  std::uint32_t slab = UINT32_MAX;
  std::vector<LiveClass> of[max_primes][2];

  void select(const ResidueTable& table, std::uint32_t i) {
    if (std::exchange(slab, i) == i) return;
    for (int index = 0; index < table.modulus.primes; ++index)
      for (int parity = 0; parity < 2; ++parity) {
        std::vector<LiveClass>& live = of[index][parity];
        const int prime = prime_at(index);
        live.resize(table.classes + 4);
        std::size_t count = 0;
        for (std::size_t column = table.parity_begin[parity]; column < table.parity_begin[parity + 1]; ++column) {
          const std::int8_t* residues = table.residues_at(index, column);
          const int weight = centred(residues[i] * table.factors[index * table.classes + column], prime);
          live[count] = {residues, static_cast<std::int16_t>(weight), fraction_of(weight, prime)};
          count += weight != 0 ? 1 : 0;
        }
        for (; count % 4 != 0; ++count) live[count] = {table.residues.data(), 0, 0};
        live.resize(count);
      }
  }
};

template <class Isa>
void sum_residues(std::span<const LiveClass> live, int prime, const Tile& tile, Scratch& scratch) {
  constexpr std::size_t classes_ahead = 16;
  const std::uint32_t panels_used = divide_up(std::max(tile.j.size(), tile.k.size()), panel_rows);
  std::memset(scratch.sums, 0, sizeof scratch.sums[0] * divide_up(tile.j.size(), rows_at_once) * rows_at_once);
  for (std::size_t first = 0; first < live.size(); first += 4 * chunk_quads) {
    const std::uint32_t quads = std::min<std::size_t>(chunk_quads, (live.size() - first) / 4);
    for (std::uint32_t quad = 0; quad < quads; ++quad)
      for (std::uint32_t panel = 0; panel < panels_used; ++panel) {
        const std::size_t j = tile.j.begin + panel * panel_rows;
        const std::size_t k = tile.k.begin + panel * panel_rows;
        const std::size_t at = first + 4 * quad;
        for (std::size_t next = at + classes_ahead; next < std::min(live.size(), at + classes_ahead + 4); ++next) {
          __builtin_prefetch(live[next].residues + j);
          __builtin_prefetch(live[next].residues + k);
        }
        pack_quad(&live[at], static_cast<std::int16_t>(prime), j, k, scratch.scaled[panel][quad][0],
                  scratch.plain[panel][quad][0]);
      }
    for (std::uint32_t k = 0; k < tile.k.size(); k += panel_rows)
      for (std::uint32_t j = tile.on_diagonal ? k : 0; j < tile.j.size(); j += rows_at_once)
        Isa::multiply(scratch.scaled[j / panel_rows], j % panel_rows, scratch.plain[k / panel_rows], quads,
                      &scratch.sums[j][k]);
  }
}

template <class Isa>
void sum_magnitudes(const ResidueTable& table, int parity, const Tile& tile, Scratch& scratch) {
  using Doubles = typename Isa::Doubles;
  constexpr std::uint32_t lanes = sizeof(Doubles) / sizeof(double);
  const std::span<const std::uint32_t> heavy = table.heavy[parity];
  auto& estimates = scratch.estimates[parity];
  std::memset(estimates, 0, sizeof estimates[0] * divide_up(tile.j.size(), rows_at_once) * rows_at_once);
  for (std::size_t first = 0; first < heavy.size(); first += heavy_chunk) {
    const std::size_t count = std::min<std::size_t>(heavy_chunk, heavy.size() - first);
    for (std::size_t at = 0; at < count; ++at) {
      const double* column = &table.magnitudes[heavy[first + at] * table.stride];
      const double weight = column[tile.i] * table.inverse_z[heavy[first + at]];
      for (std::size_t j = 0; j < tile_side; ++j) scratch.heavy_scaled[at][j] = weight * column[tile.j.begin + j];
      std::copy_n(column + tile.k.begin, tile_side, scratch.heavy_plain[at]);
    }
    for (std::uint32_t j = 0; j < tile.j.size(); j += rows_at_once)
      for (std::uint32_t k = 0; k < tile.width(j + rows_at_once); k += 2 * lanes) {
        const auto vector_at = [](double& start) -> Doubles& { return reinterpret_cast<Doubles&>(start); };
        Doubles own[2 * rows_at_once] = {};
        for (std::size_t at = 0; at < count; ++at) {
#pragma GCC unroll 8
          for (std::uint32_t part = 0; part < 2 * rows_at_once; ++part)
            own[part] +=
                scratch.heavy_scaled[at][j + part / 2] * vector_at(scratch.heavy_plain[at][k + part % 2 * lanes]);
        }
#pragma GCC unroll 8
        for (std::uint32_t part = 0; part < 2 * rows_at_once; ++part)
          vector_at(estimates[j + part / 2][k + part % 2 * lanes]) += own[part];
      }
  }
}

/// Fills `scratch.rests` and `scratch.estimates`.
template <class Isa>
void compute(const ResidueTable& table, const LiveClasses& live, const Tile& tile, Scratch& scratch) {
  for (int parity = 0; parity < 2; ++parity) {
    for (int index = 0; index < table.modulus.primes; ++index) {
      const int prime = prime_at(index);
      const int cofactor = table.modulus.cofactors[index];
      sum_residues<Isa>(live.of[index][parity], prime, tile, scratch);
      for (std::size_t j = 0; j < tile.j.size(); ++j)
        for (std::size_t k = 0; k < tile_side; ++k) {
          // Any residue will do, so the quotient may be rough; sums are under 2^30, and rests under 2^28.
          const std::int32_t sum = scratch.sums[j][k];
          const int residue = sum - prime * static_cast<int>(static_cast<float>(sum) * (1.0F / prime));
          scratch.rests[parity][j][k] = (index > 0 ? scratch.rests[parity][j][k] : 0) + residue * cofactor;
        }
    }
    sum_magnitudes<Isa>(table, parity, tile, scratch);
  }
  const double weight = table.magnitudes[tile.i] * table.inverse_z[0];
  const double* __restrict degrees = &table.magnitudes[tile.k.begin];
  for (std::size_t j = 0; j < tile.j.size(); ++j) {
    const double scale = weight * table.magnitudes[tile.j.begin + j];
    for (std::size_t k = 0; k < tile_side; ++k) scratch.estimates[0][j][k] += scale * degrees[k];
  }
}

/// Decodes the value at rows j and k, which are relative to the tile's corner.
inline Decoded decode(const Modulus& modulus, const Scratch& scratch, std::size_t j, std::size_t k, unsigned minus) {
  const int sign = minus != 0 ? -1 : 1;
  return modulus.decode(scratch.estimates[0][j][k] + sign * scratch.estimates[1][j][k],
                        scratch.rests[0][j][k] + sign * scratch.rests[1][j][k]);
}

/// Adds a computed tile to the tally, and offers its values to the peak.
inline void count(Modulus modulus, const RowKey* keys, const Tile& tile, const Scratch& scratch, Tally& tally,
                  Peak& peak) {
  static constexpr auto weights = [] {
    std::array<std::array<Weight, 2>, pattern_count> all{};
    for (unsigned pattern = 0; pattern < all.size(); ++pattern)
      all[pattern] = {weight_of(pattern, 0), weight_of(pattern, 1)};
    return all;
  }();
  std::uint64_t salts[tile_side];
  std::uint64_t degrees[tile_side];
  std::uint32_t paired[tile_side];
  for (std::size_t k = 0; k < tile.k.size(); ++k) {
    const RowKey& key = keys[tile.k.begin + k];
    salts[k] = key.salt;
    degrees[k] = key.degree;
    paired[k] = key.paired;
  }

  for (std::uint32_t j = 0; j < tile.j.size(); ++j) {
    const RowKey& slab = keys[tile.i];
    const RowKey& row = keys[tile.j.begin + j];
    const std::uint64_t salt = slab.salt + row.salt;
    const std::uint64_t degree = slab.degree * row.degree;
    const unsigned pattern = slab.paired * i_paired | row.paired * j_paired | (tile.i == tile.j.begin + j ? i_is_j : 0);
    const auto weight_at = [&](std::size_t k, unsigned minus) {
      return weights[pattern | paired[k] * k_paired | (tile.on_diagonal && k == j ? j_is_k : 0)][minus];
    };
    for (unsigned minus = 0; minus < 2; ++minus) {
      const Weight single = weights[pattern][minus];
      const Weight twofold = weights[pattern | k_paired][minus];
      const double floor = static_cast<double>(std::max<Wide>(peak.value, 1)) * rounding_slack;
      // The diagonal has weights of its own, and is left out so that this loop vectorises.
      const std::size_t width = tile.width(j);
      std::uint32_t contenders = 0;
      Tally own;
      for (std::size_t k = 0; k < width; ++k) {
        const Decoded value = decode(modulus, scratch, j, k, minus);
        const Weight weight{paired[k] != 0 ? twofold.unordered : single.unordered,
                            paired[k] != 0 ? twofold.ordered : single.ordered};
        own.add(modulus.low_bits(value), value.rounded != 0, weight, salt + salts[k], degree * degrees[k]);
        contenders += value.rounded >= floor ? 1 : 0;
      }
      tally.add(own);
      if (tile.on_diagonal) {
        const Decoded value = decode(modulus, scratch, j, j, minus);
        tally.add(modulus.low_bits(value), value.rounded != 0, weight_at(j, minus), salt + salts[j],
                  degree * degrees[j]);
        contenders += value.rounded >= floor ? 1 : 0;
      }
      for (std::uint32_t k = 0; contenders > 0 && k < tile.width(j + 1); ++k)
        if (weight_at(k, minus).unordered > 0)
          peak.offer({modulus.exact(decode(modulus, scratch, j, k, minus)),
                      {tile.i, tile.j.begin + j, tile.k.begin + k, minus}});
    }
  }
}

}  // namespace seedjudge::kronecker::tiles
