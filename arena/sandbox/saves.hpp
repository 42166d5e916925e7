#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <deque>
#include <optional>
#include <string>

#include "arena/save_history.hpp"
#include "common/files/descriptor.hpp"

namespace seedjudge::sandbox {

/// The versions of a file that a running solver saves. It follows no link and opens nothing but a plain file.
class Saves {
 public:
  Saves(const Descriptor& folder, std::string name, std::uint64_t largest)
      : folder_{folder}, name_{std::move(name)}, largest_{largest} {}

  /// Of whatever has the name now.
  [[nodiscard]] std::optional<struct stat> status() const;
  /// The file, if it is small enough and nobody has it open for writing. Nobody can write to it while it is held.
  [[nodiscard]] Descriptor hold() const;

  /// Copies the file if it is whole and new, since the solver may write over it and be killed halfway.
  /// With a `time`, the copy also goes into the history.
  void keep_copy(std::optional<Seconds> time = {});
  /// The last few, newest first.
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
