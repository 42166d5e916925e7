#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <deque>
#include <optional>
#include <string>

#include "arena/save_history.hpp"
#include "common/files/descriptor.hpp"

namespace seedjudge::sandbox {

/// The versions of a file that a running solver saves. Symbolic links are never followed, and only regular files are
/// opened.
class Saves {
 public:
  Saves(const Descriptor& folder, std::string name, std::uint64_t largest)
      : folder_{folder}, name_{std::move(name)}, largest_{largest} {}

  /// The status of whatever has the file's name now, if anything does.
  [[nodiscard]] std::optional<struct stat> status() const;
  /// Opens the file, if it is small enough and nobody has it open for writing. A lease keeps writers out until the
  /// descriptor is closed.
  [[nodiscard]] Descriptor hold() const;

  /// Copies the file if it is whole and new, since the solver may write over it and be killed halfway.
  /// With a `time`, the copy also goes into the history.
  void keep_copy(std::optional<Seconds> time = {});
  /// The last few copies, newest first.
  std::deque<Descriptor> take_copies() { return std::move(copies_); }
  SaveHistory<std::string> take_history() { return std::move(history_); }

 private:
  void remember(const Descriptor& copy, Seconds time);

  const Descriptor& folder_;
  std::string name_;
  std::uint64_t largest_;
  struct stat copied_ {};
  std::deque<Descriptor> copies_;
  SaveHistory<std::string> history_;
};

}  // namespace seedjudge::sandbox
