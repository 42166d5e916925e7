#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <string_view>
#include <type_traits>

namespace seedjudge {

/// Throws a MachineError that names `what` and its size if this process cannot have that much more memory.
void require_memory(std::size_t bytes, std::string_view what);

/// Allocates zeroed memory. A large block gets huge pages where the system has them, and costs nothing until it is
/// touched.
std::shared_ptr<void> allocate_zeros(std::size_t bytes);

/// A contiguous array on the heap or in a mapped file. Copies share the items, so pass a finished array on as
/// Array<const T>.
template <class T>
class Array : public std::span<T> {
 public:
  Array() = default;
  /// The items start as zeros.
  explicit Array(std::size_t size) : Array{allocate_zeros(size * sizeof(T)), size} {}
  Array(std::span<T> items, std::shared_ptr<const void> owner) : std::span<T>{items}, owner_{std::move(owner)} {}
  template <class Mutable>
  requires std::is_same_v<T, const Mutable> Array(const Array<Mutable>& other) : Array{other, other.owner()} {}

  [[nodiscard]] const std::shared_ptr<const void>& owner() const { return owner_; }
  [[nodiscard]] Array<const std::byte> bytes() const { return {std::as_bytes(std::span<T>{*this}), owner_}; }
  [[nodiscard]] Array prefix(std::size_t count) const { return {this->first(count), owner_}; }

 private:
  Array(const std::shared_ptr<void>& block, std::size_t size)
      : std::span<T>{static_cast<T*>(block.get()), size}, owner_{block} {}

  std::shared_ptr<const void> owner_;
};

/// The caller's numbers, without a copy. They must outlive every copy of the array, unless `owner` keeps them alive.
template <class Contiguous>
Array<const typename Contiguous::value_type> borrow(const Contiguous& values, std::shared_ptr<const void> owner = {}) {
  return {values, std::move(owner)};
}

/// The bytes of an array of numbers, as they lie in memory and in our binary files.
template <class Contiguous>
std::string_view raw_bytes(const Contiguous& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof *values.data()};
}

}  // namespace seedjudge
