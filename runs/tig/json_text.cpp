#include "runs/tig/json_text.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "common/error.hpp"
#include "common/files/descriptor.hpp"
#include "common/files/encoding.hpp"
#include "common/files/foreign_formats.hpp"
#include "common/files/read_to_end.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"

namespace seedjudge::tig {
namespace {

/// Keeps the fields of the outermost object and builds nothing else. The library's own builder takes three times the
/// memory on deep nesting, even if it is told to discard it. A text that is one string becomes the field "".
class FieldCollector final : public nlohmann::json_sax<nlohmann::json> {
 public:
  std::map<std::string, JsonObject::Value> fields;

  explicit FieldCollector(std::string_view text) : text_{text} {
    // The parser would take a zero byte for the end.
    if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) fail(zero + 1, "a zero byte");
    nlohmann::json::sax_parse(text, this);
  }

  bool string(string_t& value) override { return keep(std::move(value)); }
  bool number_unsigned(number_unsigned_t value) override { return keep(value); }
  bool null() override { return keep({}); }
  bool boolean(bool /*value*/) override { return keep({}); }
  bool number_integer(number_integer_t /*value*/) override { return keep({}); }
  bool number_float(number_float_t /*value*/, const string_t& /*text*/) override { return keep({}); }
  bool binary(binary_t& /*value*/) override { return keep({}); }
  bool start_object(std::size_t /*size*/) override { return descend(); }
  bool start_array(std::size_t /*size*/) override { return descend(); }
  bool end_object() override { return ascend(); }
  bool end_array() override { return ascend(); }
  bool key(string_t& name) override {
    key_ = std::move(name);
    return true;
  }
  bool parse_error(std::size_t position, const std::string& token,
                   const nlohmann::json::exception& /*error*/) override {
    constexpr std::size_t shown = 20;
    fail(position, position > text_.size() ? "it ends too early"
                                           : "the fault is at the end of " +
                                                 quote(token.substr(token.size() - std::min(shown, token.size()))));
  }

 private:
  bool keep(JsonObject::Value value) {
    if (depth_ > 1) return true;
    if (const auto [field, is_new] = fields.emplace(key_, std::move(value)); !is_new) field->second = {};
    return true;
  }
  bool descend() {
    keep({});
    ++depth_;
    return true;
  }
  bool ascend() {
    --depth_;
    return true;
  }
  [[noreturn]] void fail(std::size_t position, std::string_view cause) const {
    const auto line = static_cast<std::size_t>(1 + std::ranges::count(text_.substr(0, position - 1), '\n'));
    throw FormatError{ErrorCode::bad_json, formatted("line {}: not JSON: {}", line, cause), {}, line};
  }

  std::string_view text_;
  std::string key_;
  std::size_t depth_ = 0;
};

}  // namespace

bool names_json_file(std::string_view argument) { return lower_case(argument).ends_with(".json"); }

std::string read_text(const std::filesystem::path& file) {
  const std::string name = file == "-" ? "standard input" : file.string();
  const Descriptor source{file == "-" ? dup(STDIN_FILENO) : open(file.c_str(), O_RDONLY | O_CLOEXEC)};
  if (!source) throw_file_error("read", name);
  return std::string{read_to_end(source, name, max_text_bytes).bytes()};
}

JsonObject::JsonObject(std::string_view text, std::string source) : source_{std::move(source)} {
  try {
    fields_ = FieldCollector{text}.fields;
  } catch (const FormatError& error) {
    throw FormatError{error.code, formatted("{}, {}", source_, error.what()), source_, error.line};
  }
}

JsonObject JsonObject::from_file(const std::filesystem::path& file) {
  const std::string bytes = read_text(file);
  std::string decoded;
  try {
    return {text_in(bytes, decoded, file.native()), file};
  } catch (const FormatError&) {
    blame_foreign_format(bytes, file.native());
    throw;
  }
}

template <class Type>
const Type& JsonObject::field(const std::string& key, std::string_view type_name) const {
  const auto found = fields_.find(key);
  if (found == fields_.end())
    throw format_error(ErrorCode::missing_value, source_, formatted("the field '{}' is missing", key));
  if (const Type* value = std::get_if<Type>(&found->second)) return *value;
  throw format_error(ErrorCode::bad_json, source_,
                     formatted("the field '{}' must be {}, and given once", key, type_name));
}

const std::string& JsonObject::text(const std::string& key) const { return field<std::string>(key, "a string"); }

std::uint64_t JsonObject::number(const std::string& key) const {
  return field<std::uint64_t>(key, "a whole number from 0 to 2^64 - 1");
}

std::string canonical_json(const nlohmann::json& value) {
  return value.dump(/*indent=*/-1, ' ', /*ensure_ascii=*/false, nlohmann::json::error_handler_t::replace);
}

std::string from_json_string(std::string_view json) {
  if (!trim(json).starts_with('"'))
    throw FormatError{ErrorCode::bad_syntax, "it must start and end with a double quote"};
  return std::get<std::string>(FieldCollector{json}.fields.at(""));
}

}  // namespace seedjudge::tig
