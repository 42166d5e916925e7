#include "common/report/document.hpp"

#include <memory>

namespace seedjudge::report {
namespace {

Value value_of(const Fact& fact) {
  return std::visit([](const auto& value) { return Value(value); }, fact.value);
}

Fields group_of(const Settings& settings) {
  Fields fields;
  for (const auto& [key, value] : settings.values()) fields.push_back({key, value});
  return fields;
}

template <class Item>
void move_to_end(std::vector<Item>& items, std::vector<Item> more) {
  std::ranges::move(more, std::back_inserter(items));
}

}  // namespace

Value::Value() = default;
Value::Value(std::uint64_t count) : Value{value_of(count_fact("", count))} {}
Value::Value(std::int64_t number) : data{number} {}
Value::Value(std::int32_t number) : data{std::int64_t{number}} {}
Value::Value(std::uint32_t count) : data{std::int64_t{count}} {}
Value::Value(double number) : data{number} {}
Value::Value(Quality quality) : Value{quality.is_whole() ? Value(std::int64_t{quality}) : Value(quality.number())} {}
Value::Value(Seconds time) : data{time.count()} {}
Value::Value(const char* text) : data{std::string{text}} {}
Value::Value(std::string_view text) : data{std::string{text}} {}
Value::Value(std::string text) : data{std::move(text)} {}
Value::Value(std::vector<std::string> texts) : data{std::move(texts)} {}
Value::Value(Fields group) : data{std::move(group)} {}
Value::Value(const Facts& group) : data{fields_of(group)} {}
Value::Value(const Settings& group) : data{group_of(group)} {}
Value::Value(std::vector<Fields> groups) : data{std::move(groups)} {}
Value::Value(const Value& other) = default;
Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
Value::~Value() = default;

Value when(bool condition, Value value) { return condition ? std::move(value) : Value(); }

Value unless_empty(Value value) {
  const auto has_items = []<class Data>(const Data& data) {
    if constexpr (std::ranges::range<Data>) return !data.empty();
    return true;
  };
  return std::visit(has_items, value.data) ? std::move(value) : Value();
}

Field quality_field(const std::optional<Quality>& quality) {
  const Format in_full = [](double number) { return shortest_text(number); };
  return {"quality", quality, "quality", quality && !quality->is_whole() ? in_full : nullptr};
}

Fields fields_of(const Facts& facts) {
  Fields fields;
  for (const Fact& fact : facts) fields.push_back({fact.name, value_of(fact)});
  return fields;
}

Fields operator+(Fields first, Fields second) {
  move_to_end(first, std::move(second));
  return first;
}

Table Table::of(std::vector<Fields> rows) {
  const auto shared = std::make_shared<const std::vector<Fields>>(std::move(rows));
  return {shared->size(), [shared](std::size_t index) { return (*shared)[index]; }};
}

void Document::add(Fields more) {
  for (Field& field : more) {
    if (field.label != nullptr) show(field.label, field.value, field.format);
    if (!field.key.empty()) fields.push_back(std::move(field));
  }
}

void Document::add(std::string key, Table table) { arrays.emplace_back(std::move(key), std::move(table)); }

void Document::show(std::string label, Value value, Format format) {
  value = unless_empty(std::move(value));
  if (!value.is_absent()) blocks.emplace_back(Entry{std::move(label), std::move(value), format});
}

void Document::show(Role role, std::string text) { blocks.emplace_back(Prose{role, std::move(text)}); }

void Document::show(Table table) {
  if (table.size > 0) blocks.emplace_back(std::move(table));
}

void Document::show(Picture picture) { blocks.emplace_back(std::move(picture)); }

void Document::show_lines(std::string label, const std::vector<std::string>& sentences) {
  for (const std::string& sentence : sentences) show(std::exchange(label, ""), sentence);
}

void Document::append(Document other) {
  move_to_end(blocks, std::move(other.blocks));
  move_to_end(fields, std::move(other.fields));
  move_to_end(arrays, std::move(other.arrays));
}

Document plain(std::string text, Fields fields) {
  Document document;
  document.show(Role::verbatim, std::move(text));
  document.add(std::move(fields));
  return document;
}

}  // namespace seedjudge::report
