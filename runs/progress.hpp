#pragma once

#include <mutex>
#include <set>
#include <string>

#include "common/progress.hpp"
#include "common/system/clock.hpp"

namespace seedjudge::runs {

/// Forwards each distinct warning once, and turns progress updates into heartbeats.
class WarningsOnly final : public Progress {
 public:
  explicit WarningsOnly(Progress& outer) : outer_{outer} {}
  void update(std::string_view /*activity*/, double /*fraction*/) override { outer_.heartbeat(); }
  void heartbeat() override { outer_.heartbeat(); }
  void warn(std::string_view message) override;

 private:
  Progress& outer_;
  std::mutex mutex_;
  std::set<std::string> told_;
};

/// "45 s", "12 min", "3 h 20 min".
std::string rough_duration(Seconds time);

}  // namespace seedjudge::runs
