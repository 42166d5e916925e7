#pragma once

#include <string>
#include <string_view>

#include "common/settings.hpp"

namespace seedjudge::challenge_folder {

/// One line of the [track] section of a challenge.ini. Its default decides what kind of value it takes.
class TrackKey {
 public:
  /// Reads "DEFAULT", "DEFAULT, from LEAST to MOST" or "DEFAULT, CHOICE, CHOICE...". Throws InputError.
  TrackKey(std::string name, std::string_view declaration);

  [[nodiscard]] const SettingSpec& spec() const { return spec_; }
  /// "whole", "real" or "text".
  [[nodiscard]] std::string_view kind() const;
  /// The one spelling of a value, so that 1e3 and 1000 give the same instance. Throws InputError for a value of
  /// another kind or out of range.
  [[nodiscard]] std::string canonical(const std::string& value) const;

 private:
  enum class Kind { whole, real, text };

  [[nodiscard]] long double number_in(const std::string& value) const;

  SettingSpec spec_;
  Kind kind_ = Kind::text;
  long double least_ = INT64_MIN;
  long double most_ = INT64_MAX;
};

}  // namespace seedjudge::challenge_folder
