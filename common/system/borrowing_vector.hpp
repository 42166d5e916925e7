#pragma once

#include <algorithm>
#include <initializer_list>
#include <memory>
#include <mutex>
#include <span>
#include <utility>
#include <vector>

#include "common/system/memory.hpp"

namespace seedjudge {

/// A vector that may borrow its items in place of owning them. Borrowed items are never written: the first call of a
/// member that is not const copies them. Reading through a const one costs the same either way.
template <class T>
class BorrowingVector {
 public:
  using value_type = T;
  using const_iterator = const T*;

  BorrowingVector() = default;
  BorrowingVector(std::vector<T> items) : owned_{std::move(items)}, items_{owned_} {}
  BorrowingVector(std::initializer_list<T> items) : owned_(items), items_{owned_} {}
  /// The items must stay as they are while this vector or a copy of it lives.
  static BorrowingVector borrowing(const Array<const T>& items) {
    BorrowingVector vector;
    vector.items_ = items;
    vector.loan_ = std::make_shared<Loan>();
    vector.loan_->owner = items.owner();
    return vector;
  }

  BorrowingVector(const BorrowingVector& other)
      : owned_{other.owned_}, loan_{other.loan_}, items_{loan_ ? other.items_ : std::span<const T>{owned_}} {}
  BorrowingVector(BorrowingVector&& other) noexcept { swap(other); }
  BorrowingVector& operator=(BorrowingVector other) noexcept {
    swap(other);
    return *this;
  }
  ~BorrowingVector() = default;

  [[nodiscard]] std::size_t size() const { return items_.size(); }
  [[nodiscard]] bool empty() const { return items_.empty(); }
  [[nodiscard]] const T* data() const { return items_.data(); }
  [[nodiscard]] const T* begin() const { return data(); }
  [[nodiscard]] const T* end() const { return data() + size(); }
  [[nodiscard]] const T& front() const { return items_.front(); }
  [[nodiscard]] const T& back() const { return items_.back(); }
  const T& operator[](std::size_t index) const { return items_[index]; }

  /// For code that takes a std::vector. Borrowed items are copied for it once, so prefer a std::span.
  operator const std::vector<T>&() const {
    if (!loan_) return owned_;
    std::call_once(loan_->is_copied, [this] { loan_->copy.assign(begin(), end()); });
    return loan_->copy;
  }

  T* data() { return own().data(); }
  T* begin() { return data(); }
  T* end() { return data() + size(); }
  T& operator[](std::size_t index) { return data()[index]; }

  /// Calls `change` with the items as a std::vector.
  template <class Change>
  void edit(Change change) {
    std::vector<T>& items = own();
    try {
      change(items);
    } catch (...) {
      items_ = items;
      throw;
    }
    items_ = items;
  }
  void push_back(T item) {
    edit([&](auto& items) { items.push_back(item); });
  }
  void reserve(std::size_t count) {
    edit([&](auto& items) { items.reserve(count); });
  }
  void resize(std::size_t count, T item = {}) {
    edit([&](auto& items) { items.resize(count, item); });
  }
  void assign(std::size_t count, T item) { *this = std::vector<T>(count, item); }
  template <class Iterator>
  void insert(const T* place, Iterator first, Iterator last) {
    edit([&, at = place - items_.data()](auto& items) { items.insert(items.begin() + at, first, last); });
  }
  void insert(const T* place, std::initializer_list<T> more) { insert(place, more.begin(), more.end()); }

  friend bool operator==(const BorrowingVector& one, const BorrowingVector& other) {
    return std::ranges::equal(one.items_, other.items_);
  }

 private:
  struct Loan {
    std::shared_ptr<const void> owner;
    std::once_flag is_copied;
    std::vector<T> copy;
  };

  std::vector<T>& own() {
    if (loan_) [[unlikely]]
      end_loan();
    return owned_;
  }
  [[gnu::noinline]] void end_loan() { *this = std::vector<T>(items_.begin(), items_.end()); }
  void swap(BorrowingVector& other) noexcept {
    owned_.swap(other.owned_);
    loan_.swap(other.loan_);
    std::swap(items_, other.items_);
  }

  std::vector<T> owned_;
  std::shared_ptr<Loan> loan_;  ///< Null unless the items are borrowed.
  std::span<const T> items_;    ///< The owned items or the borrowed ones.
};

}  // namespace seedjudge
