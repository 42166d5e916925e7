#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <nlohmann/json.hpp>
#include <string>
#include <string_view>
#include <variant>

// The small subset of JSON that TIG's protocol needs: flat objects of strings and unsigned 64-bit integers.
namespace seedjudge::tig {

/// Four times what the largest instance's solution takes if it is not compressed at all.
inline constexpr std::size_t max_text_bytes = std::size_t{24} << 20;

/// TIG takes an argument for a file's name if it ends in .json, and otherwise for the JSON itself.
bool names_json_file(std::string_view argument);

/// The bytes of a file, or of standard input for "-". Throws InputError, also past `max_text_bytes`.
std::string read_text(const std::filesystem::path& file);

/// The top level of an object, read with nlohmann/json. Every fault is a FormatError that names where the text came
/// from.
class JsonObject {
 public:
  /// A field of another type, or one that is given twice, is a monostate.
  using Value = std::variant<std::monostate, std::string, std::uint64_t>;

  JsonObject(std::string_view text, std::string source);
  /// The file may be UTF-8 or UTF-16.
  static JsonObject from_file(const std::filesystem::path& file);

  [[nodiscard]] bool has(const std::string& key) const { return fields_.contains(key); }
  [[nodiscard]] const std::string& text(const std::string& key) const;
  [[nodiscard]] std::uint64_t number(const std::string& key) const;

 private:
  template <class Type>
  const Type& field(const std::string& key, std::string_view type_name) const;

  std::string source_;
  std::map<std::string, Value> fields_;
};

/// TIG hashes these bytes: no spaces, the keys in alphabetical order, and the shortest escapes. A byte that is not
/// UTF-8 becomes U+FFFD.
std::string canonical_json(const nlohmann::json& value);
/// Throws FormatError unless it is one JSON string, with at most whitespace around it.
std::string from_json_string(std::string_view json);

}  // namespace seedjudge::tig
