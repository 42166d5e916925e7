#include "verifier/spgemm/random_vector.hpp"

#include <cstring>
#include <vector>

#ifdef __x86_64__
#include <cpuid.h>
#include <immintrin.h>
#endif

namespace seedjudge::spgemm {
namespace {

using sparse::Index;

/// Calls take(i, element) with the element at index_of(i), for each i below `count`.
template <class IndexOf, class Take>
void encrypt_elements(const Seed& seed, std::size_t count, IndexOf index_of, Take take) {
  if (count == 0) return;
  std::vector<std::array<std::uint64_t, 2>> blocks(count);
  for (std::size_t i = 0; i < count; ++i) blocks[i] = {index_of(i), 0};
  seed.encrypt(std::as_writable_bytes(std::span{blocks}));
  for (std::size_t i = 0; i < count; ++i) take(i, blocks[i][0]);
}

#ifdef __x86_64__
/// The key schedule of FIPS 197.
[[gnu::target("aes")]] RandomVector::RoundKeys round_keys_of(const Seed& seed) {
  constexpr std::uint32_t field_polynomial = 0x11b;
  RandomVector::RoundKeys keys{};
  std::memcpy(keys[0].data(), seed.bytes().data(), sizeof keys[0]);
  for (std::uint32_t round = 1, constant = 1; round < keys.size(); ++round) {
    const __m128i substituted = _mm_aeskeygenassist_si128(_mm_set1_epi32(static_cast<int>(keys[round - 1][3])), 0);
    std::uint32_t word = _mm_cvtsi128_si32(_mm_srli_si128(substituted, 4)) ^ constant;
    for (std::size_t i = 0; i < 4; ++i) keys[round][i] = word ^= keys[round - 1][i];
    constant = constant << 1 ^ (constant >> 7) * field_polynomial;
  }
  return keys;
}

/// Processes eight entries at a time, and masks those past the end to zero.
template <class T>
[[gnu::target("vaes,avx512f,avx512dq,avx512vl")]] std::uint64_t dot_with_aes(const RandomVector::RoundKeys& keys,
                                                                             const Index* columns, const T* values,
                                                                             std::size_t count) {
  constexpr __mmask8 all = 0xff;
  const std::size_t lookahead = std::max<std::size_t>(count, 512);
  constexpr std::size_t last = std::tuple_size_v<RandomVector::RoundKeys> - 1;
  __m512i wide[last + 1];
  for (std::size_t round = 0; round <= last; ++round)
    wide[round] = _mm512_maskz_broadcast_i32x4(0xffff, _mm_loadu_si128(reinterpret_cast<const __m128i*>(&keys[round])));
  __m512i sums = _mm512_setzero_si512();
  for (std::size_t at = 0; at < count; at += 8) {
    // Prefetch the following rows while the processor is busy with the cipher.
    __builtin_prefetch(columns + at + lookahead);
    __builtin_prefetch(values + at + lookahead);
    const __mmask8 live = count - at >= 8 ? all : (1U << (count - at)) - 1;
    const __m512i indices = _mm512_maskz_cvtepu32_epi64(all, _mm256_maskz_loadu_epi32(live, columns + at));
    __m512i even = _mm512_maskz_unpacklo_epi64(all, indices, _mm512_setzero_si512()) ^ wide[0];
    __m512i odd = _mm512_maskz_unpackhi_epi64(all, indices, _mm512_setzero_si512()) ^ wide[0];
    for (std::size_t round = 1; round < last; ++round) {
      even = _mm512_aesenc_epi128(even, wide[round]);
      odd = _mm512_aesenc_epi128(odd, wide[round]);
    }
    const __m512i x = _mm512_maskz_unpacklo_epi64(all, _mm512_aesenclast_epi128(even, wide[last]),
                                                  _mm512_aesenclast_epi128(odd, wide[last]));
    __m512i whole;
    if constexpr (sizeof(T) == 4)
      whole = _mm512_cvttps_epi64(_mm256_maskz_loadu_ps(live, values + at));
    else
      whole = _mm512_cvttpd_epi64(_mm512_maskz_loadu_pd(live, values + at));
    sums = _mm512_add_epi64(sums, _mm512_mullo_epi64(x, whole));
  }
  std::uint64_t sum = 0;
  for (int lane = 0; lane < 8; ++lane) sum += sums[lane];
  return sum;
}
#endif

}  // namespace

RandomVector::Method RandomVector::fastest_method(Index size, std::uint64_t uses) {
#ifdef __x86_64__
  std::array<unsigned, 4> features{};
  __get_cpuid_count(7, 0, features.data(), &features[1], &features[2], &features[3]);
  if ((features[2] & bit_VAES) != 0 && __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl"))
    return Method::computed;
#endif
  // `encrypted` calls the cipher library once per row, and a call costs as much as storing many elements.
  constexpr Index elements_per_call = 64;
  return size / elements_per_call > uses ? Method::encrypted : Method::stored;
}

RandomVector::RandomVector(Index size, const Seed& seed, ThreadPool& threads, Method method)
    : method_{method}, seed_{seed} {
  constexpr std::size_t elements_per_task = 1 << 14;
#ifdef __x86_64__
  if (method == Method::computed) {
    keys_ = round_keys_of(seed);
    return;
  }
#endif
  if (method == Method::encrypted) return;
  elements_ = Array<std::uint64_t>(size);
  threads.run_ranges(size, elements_per_task, [&](std::size_t begin, std::size_t end) {
    encrypt_elements(
        seed, end - begin, [&](std::size_t i) { return begin + i; },
        [&](std::size_t i, std::uint64_t element) { elements_[begin + i] = element; });
  });
}

template <class T>
std::uint64_t RandomVector::dot(const sparse::CsrView<T>& matrix, Index row) const {
  const Index start = matrix.offsets[row];
#ifdef __x86_64__
  if (method_ == Method::computed)
    return dot_with_aes(keys_, matrix.columns + start, matrix.values + start, matrix.length(row));
#endif
  if (method_ == Method::stored) return wrapping_dot(matrix, row, elements_.data());
  std::uint64_t sum = 0;
  encrypt_elements(
      seed_, matrix.length(row), [&](std::size_t i) { return matrix.columns[start + i]; },
      [&](std::size_t i, std::uint64_t element) {
        sum += static_cast<std::uint64_t>(static_cast<int>(matrix.values[start + i])) * element;
      });
  return sum;
}

template std::uint64_t RandomVector::dot(const sparse::CsrView<float>&, Index) const;
template std::uint64_t RandomVector::dot(const sparse::CsrView<double>&, Index) const;

}  // namespace seedjudge::spgemm
