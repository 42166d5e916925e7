#pragma once

#include <functional>

namespace seedjudge {

/// While this object lives, its thread calls `look` after each task that it shares with the others of a `ThreadPool`,
/// and twenty times a second while it waits for them. It is for a thread that alone can tell whether the work is to
/// stop. `look` must not throw.
class WhileWaiting {
 public:
  explicit WhileWaiting(std::function<void()> look);
  ~WhileWaiting();
  WhileWaiting(const WhileWaiting&) = delete;
  WhileWaiting& operator=(const WhileWaiting&) = delete;

 private:
  std::function<void()> look_;
  const std::function<void()>* outer_;
};

}  // namespace seedjudge
