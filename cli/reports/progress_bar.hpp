#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

#include "common/progress.hpp"
#include "common/system/clock.hpp"

namespace seedjudge::cli {

/// A line on standard error that appears once work has taken a second, and is wiped at the end. It keeps ticking
/// through work that reports nothing.
class ProgressBar final : public Progress {
 public:
  /// `hidden` shows only warnings. `log` prints a new line every half minute.
  enum class Style { hidden, bar, log };
  /// A bar on a terminal, and otherwise a log.
  static Style style_for_long_work();

  explicit ProgressBar(Style style);
  ~ProgressBar() override;

  void update(std::string_view activity, double fraction) override;
  void warn(std::string_view message) override;

 private:
  void tick_until_done();
  void draw();
  void wipe();

  Style style_;
  Stopwatch stopwatch_;
  std::mutex mutex_;
  std::condition_variable done_changed_;
  bool done_ = false;
  std::string activity_ = "starting";
  double fraction_ = 0;
  std::size_t drawn_width_ = 0;
  std::thread ticker_;
};

}  // namespace seedjudge::cli
