#pragma once

#include <optional>
#include <string>
#include <vector>

#include "challenges/sparse/generator/families.hpp"
#include "common/seed.hpp"
#include "common/settings.hpp"
#include "common/text/numbers.hpp"

namespace seedjudge::sparse {

enum class Family { uniform, stencil, fem, rmat, road, web, circuit, dense, random };

/// Everything that decides one seeded matrix.
struct Recipe {
  Family family;
  Index size;  ///< The value of a square family's size key.
  Index rows;
  Index cols;
  Decimal density;
  Precision precision;
  std::uint64_t seed;
  ValueRange values;

  /// Whether `rows` and `cols` are track keys of their own.
  [[nodiscard]] bool is_rectangular() const { return family == Family::dense || family == Family::random; }
  /// The mean number of entries in a row of a rectangular family, in fixed point with 32 fraction bits.
  [[nodiscard]] std::uint64_t mean_row_length() const;
  /// Throws InputError if the matrix is expected to have more than `max_entries`.
  void check_size() const;
  /// The track in canonical form.
  [[nodiscard]] std::string track() const;
};

std::vector<SettingSpec> seeded_track_keys();
SettingSpec precision_key(std::string help);
std::optional<Precision> precision_in(const Settings& track);

/// Throws InputError for a bad track or a missing seed.
Recipe read_recipe(const Settings& track, const std::optional<Seed>& seed, ValueRange values);

}  // namespace seedjudge::sparse
