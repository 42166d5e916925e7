#pragma once

#include <concepts>
#include <functional>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "common/quality.hpp"
#include "common/report/facts.hpp"
#include "common/report/html.hpp"
#include "common/settings.hpp"
#include "common/system/clock.hpp"

// The report model. A command describes its findings once, as a Document of typed values, and render.hpp writes that
// as text, JSON, CSV or a page.
namespace seedjudge::report {

struct Field;
using Fields = std::vector<Field>;

/// A number, a text, a list of texts, a group of fields or a list of groups. A value may be absent: then CSV and tables
/// have an empty cell for it, and everywhere else its field is left out.
struct Value {
  Value();
  Value(std::same_as<bool> auto flag) : Value{} { data.emplace<decltype(flag)>(flag); }
  Value(std::int64_t number);
  Value(std::int32_t number);
  /// A count above 2^53 becomes a decimal string, because readers of JSON would round it.
  Value(std::uint64_t count);
  Value(std::uint32_t count);
  Value(double number);
  Value(Quality quality);
  Value(Seconds time);
  Value(const char* text);
  Value(std::string_view text);
  Value(std::string text);
  Value(std::vector<std::string> texts);
  Value(Fields group);
  Value(const Facts& group);
  Value(const Settings& group);
  Value(std::vector<Fields> groups);
  template <class Present>
  Value(const std::optional<Present>& value) : Value{value ? Value(*value) : Value()} {}

  // Reports copy many values, and compiling these once saves much of the time that their files take to build.
  Value(const Value& other);
  Value(Value&& other) noexcept;
  Value& operator=(const Value& other);
  Value& operator=(Value&& other) noexcept;
  ~Value();

  [[nodiscard]] bool is_absent() const { return data.index() == 0; }

  std::variant<std::monostate, bool, std::int64_t, double, std::string, std::vector<std::string>, Fields,
               std::vector<Fields>>
      data;
};

/// The value if the condition holds, and otherwise an absent one.
Value when(bool condition, Value value);
/// An empty text, list or group becomes absent.
Value unless_empty(Value value);
/// A digest or a seed in hexadecimal, if there is one.
Value hex_of(const auto& optional) { return optional ? Value(optional->hex()) : Value(); }

/// Writes a number for people, with its unit. See figures.hpp.
using Format = std::string (*)(double);

struct Field {
  std::string key;  ///< The name in JSON and CSV. A field without one is only for people.
  Value value;
  const char* label = nullptr;  ///< The name in text and on pages. A field without one is only for programs.
  Format format = nullptr;
};

/// The field "quality", which people see with all its digits.
Field quality_field(const std::optional<Quality>& quality);
Fields fields_of(const Facts& facts);
Fields operator+(Fields first, Fields second);

/// Rows that all have the same fields. They are made on demand, so a table of millions takes no memory.
struct Table {
  static Table of(std::vector<Fields> rows);

  std::size_t size = 0;
  std::function<Fields(std::size_t)> row;
};

/// The part that a piece of prose plays.
enum class Role {
  title,     ///< Of a page. Text has none.
  lead,      ///< What the report is about.
  heading,   ///< Of what follows.
  verdict,   ///< The finding that matters most.
  warning,   ///< Text leaves it out, since a command prints its warnings on standard error.
  note,      ///< Small print.
  log,       ///< Lines that a solver wrote. They are marked, so that they cannot pass for ours.
  verbatim,  ///< Our own lines, with their endings.
};

/// A document that has tables or pictures may refer to the thing that it describes, and must then not outlive it.
struct Document {
  /// Entries that follow each other are aligned as one list.
  struct Entry {
    std::string label;
    Value value;
    Format format = nullptr;
  };
  struct Prose {
    Role role;
    std::string text;
  };
  /// Draws a figure. Only pages call it.
  using Picture = std::function<pages::Html()>;
  using Block = std::variant<Entry, Prose, Table, Picture>;

  /// Each field goes to programs if it has a key, and to people if it has a label.
  void add(Fields more);
  /// A table for programs, which JSON has as an array.
  void add(std::string key, Table table);

  /// These are only for people. A table shows the fields that have labels.
  void show(std::string label, Value value, Format format = nullptr);
  void show(Role role, std::string text);
  void show(Table table);
  void show(Picture picture);
  /// A line for each sentence, under one label.
  void show_lines(std::string label, const std::vector<std::string>& sentences);

  /// Takes all of another document but its CSV.
  void append(Document other);

  std::vector<Block> blocks;
  Fields fields;
  std::vector<std::pair<std::string, Table>> arrays;
  Table csv;
};

/// For a command whose text is already worded.
Document plain(std::string text, Fields fields);

}  // namespace seedjudge::report
