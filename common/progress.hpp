#pragma once

#include <string_view>

namespace seedjudge {

/// Receives the progress of long work. This base class discards it. Any thread may call it, as often as it likes.
class Progress {
 public:
  virtual ~Progress() = default;

  /// `fraction` of the current activity, from 0 to 1, is done.
  virtual void update(std::string_view activity, double fraction);
  /// Work that cannot measure its progress calls this instead. Both calls may throw to cancel the work.
  virtual void heartbeat() {}
  /// Something the user should know that does not change the result.
  virtual void warn(std::string_view message);

  static Progress& silent();
};

}  // namespace seedjudge
