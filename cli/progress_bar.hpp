#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <thread>

#include "common/clock.hpp"
#include "common/progress.hpp"

namespace seedjudge::cli {

/// A line on standard error that appears once work has taken a second, and is wiped at the end. It keeps ticking
/// through work that reports nothing.
class ProgressBar final : public Progress {
 public:
  /// An invisible bar still shows warnings.
  explicit ProgressBar(bool visible);
  ~ProgressBar() override;

  void update(std::string_view activity, double fraction) override;
  void warn(std::string_view message) override;

 private:
  void tick_until_done();
  void draw();
  void wipe();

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
