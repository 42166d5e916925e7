#include "challenges/census/instance.hpp"

#include <algorithm>
#include <bit>
#include <numeric>

#include "common/error.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"

namespace seedjudge::census {
namespace {

struct Shape {
  int vertices;
  int forced;
  int free;
  int picks;

  bool operator==(const Shape&) const = default;
};

struct NamedSize {
  std::string_view name;
  Shape shape;
  std::uint64_t chunk_size;
};

constexpr std::array<NamedSize, 4> named_sizes{{{"tiny", {10, 14, 20, 10}, 1 << 8},
                                                {"small", {10, 11, 26, 13}, 1 << 10},
                                                {"medium", {11, 12, 32, 16}, 1 << 14},
                                                {"large", {12, 14, 38, 19}, 1 << 16}}};

Shape shape_of(const Family& family) {
  return {family.vertices, static_cast<int>(family.forced.size()), static_cast<int>(family.free.size()), family.picks};
}

const NamedSize* size_with(const Shape& shape) {
  const auto* found = std::ranges::find(named_sizes, shape, &NamedSize::shape);
  return found != named_sizes.end() ? found : nullptr;
}

/// Near the square root of the number of graphs, which balances the solution's length against the verifier's work.
std::uint64_t chunk_size_for(std::uint64_t graphs) {
  const std::uint64_t balanced = (std::uint64_t{1} << std::bit_width(graphs) / 2) / 2;
  return std::max({min_chunk_size, balanced, std::bit_ceil(divide_up(graphs, max_chunks))});
}

Family draw_family(const Shape& shape, const Seed& seed) {
  std::vector<std::pair<std::array<std::uint8_t, 32>, int>> order(pairs_of(shape.vertices));
  for (std::size_t index = 0; index < order.size(); ++index)
    order[index] = {Sha256{}.add_array(seed.bytes()).add_number<std::uint8_t>(index).finish().bytes, index};
  std::ranges::sort(order);
  Family family{.vertices = shape.vertices, .picks = shape.picks};
  for (int place = 0; place < shape.forced + shape.free; ++place)
    (place < shape.forced ? family.forced : family.free).push_back(order[place].second);
  std::ranges::sort(family.forced);
  std::ranges::sort(family.free);
  return family;
}

void refuse_keys(const Settings& track, std::initializer_list<std::string_view> keys, std::string_view why) {
  for (const std::string_view key : keys)
    if (track.has(key))
      throw InputError{ErrorCode::conflicting_options, formatted("the track key {} {}", quote(key), why)};
}

int vertices_in(const Settings& track) { return static_cast<int>(track.integer("n", 1, max_vertices)); }

int edges_in(const Settings& track, std::string_view key) {
  const std::int64_t edges = track.integer(key, 0, INT32_MAX);
  require_edges_fit(vertices_in(track), edges);
  return static_cast<int>(edges);
}

Shape shape_in(const Settings& track) {
  if (track.has("size")) {
    refuse_keys(track, {"n", "f", "m", "j"}, "does not go with size, which fixes it");
    return std::ranges::find(named_sizes, track.text("size"), &NamedSize::name)->shape;
  }
  const int vertices = vertices_in(track);
  const auto forced = static_cast<int>(track.integer("f", 0, pairs_of(vertices)));
  const auto free = static_cast<int>(track.integer("m", 0, pairs_of(vertices) - forced));
  return {vertices, forced, free, static_cast<int>(track.integer("j", 0, free))};
}

void require_within(const Family& family, const Ranks& ranks) {
  if (ranks.first > family.size() || ranks.count > family.size() - ranks.first)
    throw InputError{ErrorCode::out_of_range, formatted("start={},count={} goes past the end: the ranks are 0 to {}",
                                                        ranks.first, ranks.count, family.size() - 1)};
  if (ranks.count > max_swept_graphs)
    throw InputError{
        ErrorCode::limit_exceeded,
        formatted("the sweep is past the limit of 2^44 = {} graphs; take a part of it with start and count",
                  max_swept_graphs)};
  if (ranks.end() > max_rank)
    throw InputError{ErrorCode::limit_exceeded, "the sweep is past the limit of 2^63 - 2 for a rank"};
}

Sweep sweep_of(Family family, const Settings& track) {
  Ranks ranks;
  if (track.has("start")) ranks.first = track.integer("start", 0, max_rank);
  if (ranks.first >= family.size())
    throw InputError{ErrorCode::out_of_range,
                     formatted("start={} is past the end: the ranks are 0 to {}", ranks.first, family.size() - 1)};
  ranks.count = track.has("count") ? track.integer("count", 1, max_rank) : family.size() - ranks.first;
  require_within(family, ranks);
  const NamedSize* size = size_with(shape_of(family));
  return {std::move(family), ranks, size != nullptr ? size->chunk_size : chunk_size_for(ranks.count),
          track.has("witnesses") && track.text("witnesses") == "all"};
}

std::string track_of_kind(const Sweep& sweep) {
  const Shape shape = shape_of(sweep.family);
  std::string track = formatted("n={},f={},m={},j={}", shape.vertices, shape.forced, shape.free, shape.picks);
  if (sweep.family.is_whole()) track = formatted("n={},k={},method=sweep", shape.vertices, shape.picks);
  if (const NamedSize* size = size_with(shape)) track = formatted("size={}", size->name);
  if (sweep.ranks.count != sweep.family.size())
    track += formatted(",start={},count={}", sweep.ranks.first, sweep.ranks.count);
  return sweep.every_witness ? track + ",witnesses=all" : track;
}

std::string track_of_kind(const ClassSearch& search) {
  std::string track = formatted("n={}", search.vertices);
  if (search.edges) track += formatted(",k={}", *search.edges);
  if (search.least_edges) track += formatted(",least={}", *search.least_edges);
  if (!search.is_whole())
    track += formatted(",first_unit={},units={}", search.first_unit, search.end_unit - search.first_unit);
  return track;
}

std::string track_of_kind(const GraphList& /*graphs*/) { return ""; }

}  // namespace

Goal ClassSearch::goal(Progress& progress) const {
  if (edges) return {vertices, *edges, *edges};
  return {vertices, least_edges ? *least_edges : edges_within_reach(vertices, progress), pairs_of(vertices)};
}

std::vector<SettingSpec> track_keys() {
  return {{"size", "", "a seeded instance of a standard size", {"tiny", "small", "medium", "large"}},
          {"n", "", "vertices and colours, up to 16; alone, it asks for the maximum M(n)"},
          {"k", "", "count the colourable graphs with this many edges"},
          {"least", "", "with n alone: look only at graphs with at least this many edges"},
          {"method", "", "with k: by isomorphism classes, the default, or through all graphs", {"classes", "sweep"}},
          {"start", "", "the first rank of a sweep"},
          {"count", "", "how many ranks to sweep; by default all the rest"},
          {"witnesses", "", "a sweep colours the first graph of each chunk, the default, or all", {"first", "all"}},
          {"f", "", "with n, m and j, a seeded instance of your own size: the forced edges"},
          {"m", "", "the free edges"},
          {"j", "", "how many of the free edges a completion has"}};
}

Instance instance_of(const Settings& track, const std::optional<Seed>& seed) {
  if (track.has("size") || track.has("f") || track.has("m") || track.has("j")) {
    refuse_keys(track, {"k", "least", "method"}, "does not go with a seeded instance");
    const Shape shape = shape_in(track);
    if (!seed) throw InputError{ErrorCode::missing_seed, "a seeded census needs --seed"};
    return sweep_of(draw_family(shape, *seed), track);
  }
  if (!track.has("n"))
    throw InputError{ErrorCode::missing_setting,
                     "give --track size=tiny with a seed, n=9 for the maximum, or n=9,k=23"};
  if (track.has("method") && track.text("method") == "classes")
    refuse_keys(track, {"start", "count", "witnesses"}, "goes only with a sweep");
  else if (track.has("method") || track.has("start") || track.has("count") || track.has("witnesses")) {
    refuse_keys(track, {"least"}, "does not go with a sweep");
    return sweep_of(Family::whole(vertices_in(track), edges_in(track, "k")), track);
  }
  ClassSearch search{.vertices = vertices_in(track)};
  if (track.has("k")) {
    refuse_keys(track, {"least"}, "does not go with k");
    search.edges = edges_in(track, "k");
  }
  if (track.has("least")) search.least_edges = edges_in(track, "least");
  return search;
}

std::string track_of(const Instance& instance) {
  return std::visit([](const auto& kind) { return track_of_kind(kind); }, instance);
}

void require_edges_fit(int vertices, std::int64_t edges) {
  if (edges > pairs_of(vertices))
    throw InputError{ErrorCode::out_of_range, formatted("a graph on {} vertices has at most {} edges, not {}", vertices,
                                                        pairs_of(vertices), edges)};
}

void require_valid(const Sweep& sweep) {
  const Family& family = sweep.family;
  for (const int index : family.forced)
    if (std::ranges::binary_search(family.free, index))
      throw InputError{ErrorCode::inconsistent, formatted("edge {} is both forced and free", index)};
  require_within(family, sweep.ranks);
  if (!std::has_single_bit(sweep.chunk_size))
    throw InputError{ErrorCode::bad_value, formatted("the chunk size {} is not a power of two", sweep.chunk_size)};
  if (sweep.chunk_count() > max_chunks)
    throw InputError{ErrorCode::limit_exceeded, formatted("the sweep is past the limit of {} chunks", max_chunks)};
}

}  // namespace seedjudge::census
