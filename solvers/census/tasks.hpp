#pragma once

#include <atomic>
#include <functional>

#include "common/context.hpp"

namespace seedjudge::census {

/// Runs tasks on the threads and reports their progress, which is also where a time limit stops a solver.
class Tasks {
 public:
  Tasks(std::size_t count, std::string_view activity, const Context& context)
      : count_{count}, activity_{activity}, context_{context} {}

  void run(const std::function<void(std::size_t)>& task) {
    context_.threads.run(count_, [&](std::size_t index) {
      task(index);
      ++done_;
      report();
    });
  }

  /// A long task calls this now and then.
  void report() const { context_.progress.update(activity_, static_cast<double>(done_) / static_cast<double>(count_)); }

 private:
  std::size_t count_;
  std::string_view activity_;
  Context context_;
  std::atomic<std::size_t> done_ = 0;
};

}  // namespace seedjudge::census
