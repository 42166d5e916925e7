#include "challenges/hypergraph/generator/cpu/lane_scan.hpp"

#include <algorithm>
#include <cstring>

namespace seedjudge::hypergraph {
namespace {

// These use the compiler's vector extension, so that one loop serves every instruction set.
using Vector4 [[gnu::vector_size(16)]] = std::uint32_t;
using Vector8 [[gnu::vector_size(32)]] = std::uint32_t;
using Vector16 [[gnu::vector_size(64)]] = std::uint32_t;

template <class To, class From>
[[gnu::always_inline]] inline void copy_lanes(To& to, const From& from) {
  std::memcpy(&to, &from, std::min(sizeof to, sizeof from));
}

template <class Vector>
[[gnu::always_inline]] inline bool any_lane(const Vector& vector) {
  std::array<std::uint64_t, sizeof(Vector) / 8> pairs;
  copy_lanes(pairs, vector);
  std::uint64_t any = 0;
  for (const std::uint64_t pair : pairs) any |= pair;
  return any != 0;
}

template <class Vector>
[[gnu::always_inline]] inline void mark_hits(Lanes& lanes, const std::uint32_t* shifts, const Vector& reach) {
  Vector hits{};
  for (std::uint32_t i = 0; i < chunk_nodes; ++i) {
    Vector gap;
    copy_lanes(gap, lanes.gaps[i]);
    hits = (gap >> shifts[i]) <= reach ? hits | (1U << i) : hits;
  }
  copy_lanes(lanes.hits, hits);
}

template <class Vector>
[[gnu::always_inline]] inline std::uint32_t next_hit(Lanes& lanes, const GroupView& group, std::uint32_t first) {
  const auto [shifts, inverted_counters, end] = group;
  std::array<Vector, 5> words;
  Vector reach;
  for (std::size_t word = 0; word < lanes.words.size(); ++word) copy_lanes(words[word], lanes.words[word]);
  copy_lanes(reach, lanes.reach);

  for (; first < end; first += chunk_nodes) {
    Vector nearest = ~Vector{};
#pragma GCC unroll 30
    for (std::size_t i = 0; i < chunk_nodes; ++i) {
      xorshift(words);
      const Vector gap = inverted_counters[first + i] - words[4];
      copy_lanes(lanes.gaps[i], gap);
      const Vector distance = gap >> shifts[first + i];
      nearest = distance < nearest ? distance : nearest;
    }
    if (any_lane(nearest <= reach)) {
      mark_hits(lanes, shifts + first, reach);
      break;
    }
  }

  for (std::size_t word = 0; word < lanes.words.size(); ++word) copy_lanes(lanes.words[word], words[word]);
  return first;
}

std::uint32_t next_hit_portable(Lanes& lanes, const GroupView& group, std::uint32_t first) {
  return next_hit<Vector4>(lanes, group, first);
}

#ifdef __x86_64__
[[gnu::target("avx2")]] std::uint32_t next_hit_avx2(Lanes& lanes, const GroupView& group, std::uint32_t first) {
  return next_hit<Vector8>(lanes, group, first);
}

[[gnu::target("avx512f")]] std::uint32_t next_hit_avx512(Lanes& lanes, const GroupView& group, std::uint32_t first) {
  return next_hit<Vector16>(lanes, group, first);
}
#endif

}  // namespace

std::vector<LaneScan> available_lane_scans() {
  std::vector<LaneScan> scans;
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx512f")) scans.push_back({"avx512", 16, next_hit_avx512});
  if (__builtin_cpu_supports("avx2")) scans.push_back({"avx2", 8, next_hit_avx2});
#endif
  scans.push_back({"portable", 4, next_hit_portable});
  return scans;
}

}  // namespace seedjudge::hypergraph
