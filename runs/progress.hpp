#pragma once

#include <mutex>
#include <set>
#include <string>

#include "common/progress.hpp"
#include "common/system/clock.hpp"

namespace seedjudge::runs {

/// For a step within longer work. It passes on only that the step is alive, so that it can still be cancelled.
class HeartbeatsOnly : public Progress {
 public:
  explicit HeartbeatsOnly(Progress& whole) : outer{whole} {}
  void update(std::string_view /*activity*/, double /*fraction*/) override { outer.heartbeat(); }
  void heartbeat() override { outer.heartbeat(); }

 protected:
  Progress& outer;
};

/// The same, and it forwards each distinct warning once.
class WarningsOnly final : public HeartbeatsOnly {
 public:
  using HeartbeatsOnly::HeartbeatsOnly;
  void warn(std::string_view message) override;

 private:
  std::mutex mutex_;
  std::set<std::string> told_;
};

/// "45 s", "12 min", "3 h 20 min".
std::string rough_duration(Seconds time);

}  // namespace seedjudge::runs
