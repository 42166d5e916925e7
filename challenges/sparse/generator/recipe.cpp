#include "challenges/sparse/generator/recipe.hpp"

#include <array>
#include <tuple>

#include "common/error.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"

namespace seedjudge::sparse {
namespace {

struct SizeKey {
  const char* name;
  Index standard;
  Index most;
  const char* meaning;
};

/// Indexed by `Family` up to rmat. The other square families use the key `n`. The limits keep each family within
/// `max_entries`.
constexpr std::array<SizeKey, 4> size_keys{{{"n", 1'000'000, 100'000'000, "uniform, road, web and circuit: rows"},
                                            {"g", 100, 400, "stencil: the side of a 27-point grid"},
                                            {"nodes", 50'000, 8'000'000, "fem: nodes, of 4 rows each"},
                                            {"scale", 17, 26, "rmat: 2^scale rows, and 16 times as many edges"}}};
constexpr Index standard_side = 16384;
constexpr const char* standard_density = "0.001";

std::vector<std::string> family_names() {
  return {"uniform", "stencil", "fem", "rmat", "road", "web", "circuit", "dense", "random"};
}

const SizeKey& size_key_of(Family family) {
  return size_keys[family <= Family::rmat ? static_cast<std::size_t>(family) : 0];
}

Index side_of(Family family, Index size) {
  if (family == Family::stencil) return size * size * size;
  if (family == Family::fem) return size * FemRows::rows_per_node;
  return family == Family::rmat ? Index{1} << size : size;
}

Decimal density_in(const Settings& track) {
  const std::string text = track.has("density") ? track.text("density") : standard_density;
  const auto density = Decimal::parse(text);
  if (!density || (density->times(1) > 0 && *density != Decimal{1}))
    throw InputError{ErrorCode::bad_number, formatted("density is {}; it must be a number from 0 to 1", quote(text))};
  return *density;
}

void refuse_foreign_keys(const Settings& track, const Recipe& recipe) {
  const auto allow_only_if = [&](const char* key, bool allowed) {
    if (!allowed && track.has(key))
      throw InputError{ErrorCode::conflicting_options,
                       formatted("the track key '{}' does not go with family={}", key, track.text("family"))};
  };
  for (const SizeKey& key : size_keys)
    allow_only_if(key.name, !recipe.is_rectangular() && &key == &size_key_of(recipe.family));
  for (const char* key : {"rows", "cols", "inner"}) allow_only_if(key, recipe.is_rectangular());
  allow_only_if("density", recipe.family == Family::random);
}

}  // namespace

std::uint64_t Recipe::mean_row_length() const { return density.times(std::uint64_t{cols} << 32); }

void Recipe::check_size() const {
  if (!is_rectangular()) return;
  const auto expected = static_cast<std::uint64_t>(static_cast<unsigned __int128>(mean_row_length()) * rows >> 32);
  std::ignore = Shape{}.with_entries(expected, formatted("a {} x {} matrix of this family", rows, cols));
}

std::string Recipe::track() const {
  std::string text = "family=" + family_names()[static_cast<std::size_t>(family)];
  text += is_rectangular() ? formatted(",rows={},cols={}", rows, cols)
                           : formatted(",{}={}", size_key_of(family).name, size);
  if (family == Family::random) text += ",density=" + density.text();
  return precision == Precision::f64 ? text + ",precision=f64" : text;
}

std::vector<SettingSpec> seeded_track_keys() {
  std::vector<SettingSpec> keys{{"family", "", "the kind of matrix; required", family_names()}};
  for (const SizeKey& key : size_keys)
    keys.push_back({key.name, "", formatted("{}; by default {}, at most {}", key.meaning, key.standard, key.most)});
  keys.push_back({"rows", "", formatted("dense and random: by default {}", standard_side)});
  keys.push_back({"cols", "", "dense and random: by default as many as rows"});
  keys.push_back({"density", "", formatted("random: the share of stored entries; by default {}", standard_density)});
  keys.push_back(precision_key("the type of the values; by default f32"));
  return keys;
}

SettingSpec precision_key(std::string help) { return {"precision", "", std::move(help), {"f32", "f64"}}; }

std::optional<Precision> precision_in(const Settings& track) {
  if (!track.has("precision")) return std::nullopt;
  return track.text("precision") == "f32" ? Precision::f32 : Precision::f64;
}

Recipe read_recipe(const Settings& track, const std::optional<Seed>& seed, ValueRange values) {
  if (!track.has("family"))
    throw InputError{ErrorCode::missing_argument,
                     "give an instance, as in --track family=uniform --seed S, or --input FILE"};
  Recipe recipe{.family = static_cast<Family>(track.choice("family", family_names())),
                .precision = precision_in(track).value_or(Precision::f32),
                .values = values};
  refuse_foreign_keys(track, recipe);
  const auto size = [&](const char* key, Index standard, Index least, Index most) {
    return track.has(key) ? static_cast<Index>(track.integer(key, least, most)) : standard;
  };
  if (recipe.is_rectangular()) {
    recipe.rows = size("rows", standard_side, 0, max_dimension);
    recipe.cols = size("cols", recipe.rows, 0, max_dimension);
    recipe.density = recipe.family == Family::dense ? Decimal{1} : density_in(track);
  } else {
    const SizeKey& key = size_key_of(recipe.family);
    recipe.size = size(key.name, key.standard, 1, key.most);
    recipe.rows = recipe.cols = side_of(recipe.family, recipe.size);
  }
  if (!seed) throw InputError{ErrorCode::missing_seed, "a generated matrix needs a seed: add --seed with any text"};
  recipe.seed = seed->word(0) ^ seed->word(1) ^ seed->word(2) ^ seed->word(3);
  return recipe;
}

}  // namespace seedjudge::sparse
