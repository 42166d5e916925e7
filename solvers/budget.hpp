#pragma once

#include <chrono>
#include <functional>
#include <optional>

#include "common/context.hpp"
#include "common/system/clock.hpp"

namespace seedjudge {

/// A piece of work's share of the time limit, if there is one, and of the progress bar.
class Budget {
 public:
  explicit Budget(std::optional<Seconds> limit = {}, Progress& progress = Progress::silent());

  /// Splits off a fraction of what is left. Time that the piece does not use comes back.
  Budget take(double fraction);
  /// The same, but ending earlier.
  [[nodiscard]] Budget keeping_back(Seconds reserve) const;
  /// The same deadline, for work that runs beside the work that reports progress.
  [[nodiscard]] Budget unreported() const;

  /// Nothing if there is no time limit. Like `report`, it throws once the work has been cancelled.
  [[nodiscard]] std::optional<Seconds> remaining() const;
  [[nodiscard]] bool is_timed() const { return deadline_.has_value(); }
  [[nodiscard]] bool is_spent() const { return is_timed() && remaining() <= Seconds{0}; }
  void report(double fraction_done) const;
  void throw_if_cancelled() const { progress_->heartbeat(); }

  /// Runs equal tasks on the context's threads, each with its share of this budget. Timed tasks that use the GPU run
  /// one after another, since they would wait for each other anyway.
  void share(const Context& context, std::size_t count, const std::function<void(std::size_t, Budget)>& task) const;

 private:
  std::optional<std::chrono::time_point<std::chrono::steady_clock, Seconds>> deadline_;
  Progress* progress_;
  bool reports_ = true;
  double bar_begin_ = 0;
  double bar_end_ = 1;
};

}  // namespace seedjudge
