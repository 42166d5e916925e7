#pragma once

#include <string_view>

namespace seedjudge {

/// Where long work tells how far it is. This base class tells nobody. Any thread may call it, as often as it likes.
class Progress {
 public:
  virtual ~Progress() = default;

  /// `fraction` of the current activity, from 0 to 1, is done.
  virtual void update(std::string_view activity, double fraction);
  /// Work that cannot say how far it is calls this instead, as either call may end it by throwing.
  virtual void heartbeat() {}
  /// Something the user should know that does not change the result.
  virtual void warn(std::string_view message);

  static Progress& silent();
};

}  // namespace seedjudge
