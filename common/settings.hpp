#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace seedjudge {

/// A key that a track or a solver accepts.
struct SettingSpec {
  std::string key;
  std::string fallback;  ///< Empty if there is no default.
  std::string help;
  std::vector<std::string> choices;  ///< If there are any, another value is refused before work starts.
  bool names_file = false;           ///< The value is a file to read, which no output may then replace.
};

/// key=value pairs as the user gave them. Keys ignore letter case. Every fault is an InputError that names the key.
class Settings {
 public:
  /// Reads "key=value,key=value".
  static Settings parse(std::string_view list);

  /// Reads one "key=value", whose value may hold commas. A key may be given once.
  void add(std::string_view assignment);
  void add(std::string_view key, std::string_view value);
  /// Takes those of the `defaults` whose keys it lacks.
  void add_missing(const Settings& defaults);

  /// Returns a copy with the defaults filled in. A key outside `specs` is refused as an unknown `what`.
  [[nodiscard]] Settings completed(std::span<const SettingSpec> specs, std::string_view what) const;

  [[nodiscard]] bool has(std::string_view key) const { return values_.contains(key); }
  [[nodiscard]] const std::string& text(std::string_view key) const;
  [[nodiscard]] std::int64_t integer(std::string_view key, std::int64_t least, std::int64_t most) const;
  /// The position of the value among `choices`, ignoring letter case.
  [[nodiscard]] std::size_t choice(std::string_view key, const std::vector<std::string>& choices) const;

  [[nodiscard]] const std::map<std::string, std::string, std::less<>>& values() const { return values_; }

 private:
  std::map<std::string, std::string, std::less<>> values_;
};

}  // namespace seedjudge
