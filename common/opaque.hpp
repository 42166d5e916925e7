#pragma once

#include <any>
#include <memory>
#include <utility>

namespace seedjudge {

/// A read-only value whose type only its challenge knows. Copies share the value, which may be gigabytes.
/// `Role` keeps instances and solutions from being mixed up.
template <class Role>
class Opaque {
 public:
  template <class T>
  static Opaque holding(T value) {
    return Opaque{std::make_shared<const T>(std::move(value))};
  }

  /// Throws std::bad_any_cast if the value is of another type.
  template <class T>
  [[nodiscard]] const T& as() const {
    return *std::any_cast<const std::shared_ptr<const T>&>(pointer_);
  }

 private:
  explicit Opaque(std::any pointer) : pointer_{std::move(pointer)} {}

  std::any pointer_;
};

}  // namespace seedjudge
