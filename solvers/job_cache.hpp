#pragma once

#include <any>
#include <memory>

namespace seedjudge {

/// What a solver keeps from one shard of an instance to the next, such as a table on the GPU. Each instance gets a new
/// one, so no work passes between timed runs, and one solve uses it at a time. Copies share the value.
class JobCache {
 public:
  /// The value that is kept, or else the one that `make` returns.
  template <class Make>
  auto& get(const Make& make) const {
    using Value = decltype(make());
    if (std::any_cast<std::shared_ptr<Value>>(kept_.get()) == nullptr)
      *kept_ = std::shared_ptr<Value>{new Value(make())};  // Built in place, as it need not be movable.
    return *std::any_cast<std::shared_ptr<Value>&>(*kept_);
  }

 private:
  std::shared_ptr<std::any> kept_ = std::make_shared<std::any>();
};

}  // namespace seedjudge
