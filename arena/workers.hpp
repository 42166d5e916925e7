#pragma once

#include <deque>
#include <functional>
#include <mutex>

#include "arena/plan.hpp"

namespace seedjudge {

/// Threads that execute the items of one plan side by side. A solver on the CPU has a worker to itself. A solver on the
/// GPU is shared by three workers, so that while it runs for one, the others generate and verify.
class Workers {
 public:
  /// The plan's device must be settled. `jobs` is how many of the `items` are solved at once: by default one for each
  /// thread, but one in all on a GPU or where time ranks.
  Workers(const Plan& plan, std::optional<unsigned> jobs, std::size_t items, const Resources& resources);

  [[nodiscard]] unsigned jobs() const { return turns_.size(); }
  [[nodiscard]] unsigned threads_each() const { return std::max(1U, resources_.threads.size() / jobs()); }
  [[nodiscard]] unsigned size() const { return size_; }

  struct Worker {
    std::size_t number;   ///< It is below `size`.
    Resources resources;  ///< For `execute`, with threads of its own.
    std::mutex& solver_turn;
  };
  /// Calls work(worker, 0) to work(worker, count - 1). After an exception, no further item is begun.
  void run(std::size_t count, const std::function<void(const Worker&, std::size_t)>& work);

 private:
  const Plan& plan_;
  Resources resources_;
  std::deque<std::mutex> turns_;
  unsigned size_;
};

}  // namespace seedjudge
