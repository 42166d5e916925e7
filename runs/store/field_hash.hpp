#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "challenges/verdict.hpp"
#include "common/seed.hpp"
#include "common/system/clock.hpp"

namespace seedjudge::runs {

/// SHA-256 of a sequence of values, encoded so that different sequences of the same types never give the same bytes.
/// Numbers take 8 bytes. Text and lists are prefixed by their length, an optional by 1 or 0, and a variant by its
/// index.
class FieldHash {
 public:
  template <class... Fields>
  static Digest of(std::string_view domain, const Fields&... fields) {
    FieldHash hash;
    hash.bytes_ = domain;
    (hash.add(fields), ...);
    return Sha256{}.add_text(hash.bytes_).finish();
  }

 private:
  template <class Value>
  void add_raw(const Value& value) {
    bytes_.append(reinterpret_cast<const char*>(&value), sizeof value);
  }

  template <std::integral Integer>
  void add(Integer number) {
    add_raw(static_cast<std::uint64_t>(number));
  }
  void add(double number) { add_raw(number); }
  void add(Seconds time) { add(time.count()); }
  void add(const Digest& digest) { add_raw(digest.bytes); }
  void add(const Seed& seed) { add_raw(seed.bytes()); }
  void add(const Fact& fact) {
    add(fact.name);
    add(fact.value.index());
    std::visit([this](const auto& value) { this->add(value); }, fact.value);
  }
  void add(const std::string& text) {
    add(text.size());
    bytes_ += text;
  }
  template <class First, class Second>
  void add(const std::pair<First, Second>& pair) {
    add(pair.first);
    add(pair.second);
  }
  template <class Value>
  void add(const std::optional<Value>& value) {
    add(value.has_value());
    if (value) add(*value);
  }
  /// An integer is encoded as any optional one is. A fraction has the prefix 2.
  void add(const std::optional<Quality>& quality) {
    add(!quality ? 0 : quality->is_whole() ? 1 : 2);
    if (quality) quality->is_whole() ? add(std::int64_t{*quality}) : add(quality->number());
  }
  template <class List>
  requires requires(const List& list) { list.size(); }
  void add(const List& list) {
    add(list.size());
    for (const auto& item : list) add(item);
  }

  std::string bytes_;
};

}  // namespace seedjudge::runs
