#include "challenges/arrays.hpp"

#include <algorithm>

#include "common/random.hpp"
#include "common/text/format.hpp"

namespace seedjudge {
namespace {

template <class To, class From>
Array<const To> converted(const NamedArray& array) {
  const Array<const From> items = array.as<From>();
  const auto misfit = std::ranges::find_if_not(items, [](From item) { return std::in_range<To>(item); });
  if (misfit != items.end())
    throw_malformed_answer(formatted("{}[{}] is {}; it must be from 0 to {}", array.name, misfit - items.begin(),
                                     +*misfit, +std::numeric_limits<To>::max()));
  if constexpr (sizeof(To) == sizeof(From)) return array.as<To>();
  const Array<To> result(items.size());
  std::ranges::copy(items, result.begin());
  return result;
}

}  // namespace

void throw_malformed_answer(const std::string& cause) { throw MalformedSolution{FormatError{cause}}; }

std::int64_t Arrays::parameter(std::string_view name) const {
  for (const auto& [key, value] : parameters)
    if (key == name) return value;
  throw_malformed_answer(formatted("there is no parameter '{}'", name));
}

bool Arrays::has(std::string_view name) const { return std::ranges::count(arrays, name, &NamedArray::name) > 0; }

const NamedArray& Arrays::operator[](std::string_view name) const {
  const auto found = std::ranges::find(arrays, name, &NamedArray::name);
  if (found == arrays.end()) throw_malformed_answer(formatted("the answer has no array '{}'", name));
  return *found;
}

void Arrays::require_size(const NamedArray& array, std::size_t size) {
  if (array.size() != size)
    throw_malformed_answer(formatted("'{}' has {} elements; it must have {}", array.name, array.size(), size));
}

template <class T>
Array<const T> Arrays::integers(std::string_view name) const {
  switch (const NamedArray& array = (*this)[name]; array.type) {
    case Element::u8:
      return converted<T, std::uint8_t>(array);
    case Element::i32:
      return converted<T, std::int32_t>(array);
    case Element::u32:
      return converted<T, std::uint32_t>(array);
    case Element::i64:
      return converted<T, std::int64_t>(array);
    case Element::u64:
      return converted<T, std::uint64_t>(array);
    default:
      // NumPy makes an empty list into an array of floats.
      if (array.size() == 0) return {};
      throw_malformed_answer(formatted("'{}' holds {}; it must hold integers", name, name_of(array.type)));
  }
}
template Array<const std::uint8_t> Arrays::integers(std::string_view) const;
template Array<const std::uint32_t> Arrays::integers(std::string_view) const;
template Array<const std::uint64_t> Arrays::integers(std::string_view) const;

std::size_t Arrays::fingerprint(std::initializer_list<std::string_view> names) const {
  std::uint64_t hash = 0;
  for (const NamedArray& array : arrays)
    if (names.size() == 0 || std::ranges::count(names, array.name) > 0)
      hash = mix64(hash ^ std::hash<std::string_view>{}(raw_bytes(array.bytes)));
  if (names.size() == 0)
    for (const auto& parameter : parameters) hash = mix64(hash ^ static_cast<std::uint64_t>(parameter.second));
  return hash;
}

}  // namespace seedjudge
