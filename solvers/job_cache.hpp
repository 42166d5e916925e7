#pragma once

#include <any>
#include <memory>

namespace seedjudge {

/// Holds what a solver reuses across the shards of one instance, such as a table on the GPU. Each instance gets a new
/// cache, so no work carries over between timed runs. Only one solve may use it at a time. Copies share the value.
class JobCache {
 public:
  /// Returns the cached value, and calls `make` first if there is none of that type.
  template <class Make>
  auto& get(const Make& make) const {
    using Value = decltype(make());
    if (std::any_cast<std::shared_ptr<Value>>(kept_.get()) == nullptr)
      *kept_ = std::shared_ptr<Value>{new Value(make())};  // Built in place, so it need not be movable.
    return *std::any_cast<std::shared_ptr<Value>&>(*kept_);
  }

 private:
  std::shared_ptr<std::any> kept_ = std::make_shared<std::any>();
};

}  // namespace seedjudge
