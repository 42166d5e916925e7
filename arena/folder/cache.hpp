#pragma once

#include <filesystem>
#include <functional>

#include "common/files/descriptor.hpp"
#include "common/hashing/sha256.hpp"

// Built solver folders are kept between commands. Any number of commands may use the cache at once, and be killed.
namespace seedjudge::folder {

inline constexpr std::uint64_t max_cache_bytes = std::uint64_t{20} << 30;
inline constexpr std::size_t max_cache_slots = 1000;

/// seedjudge/solvers in XDG_CACHE_HOME, or else in ~/.cache. It is made if it is not there. Throws MachineError.
std::filesystem::path cache_folder();

/// The place of one built folder. It stays in the cache for as long as this object lives.
class CacheSlot {
 public:
  /// Empties the slot if its files are not as they were left, be it after a kill, a crash or a clean-up.
  explicit CacheSlot(const Digest& key);

  /// For notes beside the files.
  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  [[nodiscard]] std::filesystem::path files() const { return path_ / "files"; }

  /// Has `fill` write into `files`, which is then empty, unless some command has done so. Of commands that ask at once,
  /// one fills and the others wait. Afterwards the slots that have gone unused for longest make room.
  void fill_once(const std::function<void()>& fill) const;

 private:
  std::filesystem::path path_;
  Descriptor lease_;  ///< Every user holds a shared lock on it.
};

}  // namespace seedjudge::folder
