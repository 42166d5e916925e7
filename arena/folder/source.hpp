#pragma once

#include <map>

#include "arena/folder/cache.hpp"
#include "arena/folder/contents.hpp"

namespace seedjudge::folder {

/// The files that make up a solver, as they are at one moment. A virtual environment can have gigabytes, so a file that
/// has not changed since the last command is not read again, and its copy in the cache is shared.
class Source {
 public:
  /// `hidden` has what this command keeps from solvers. Throws InputError.
  Source(const std::filesystem::path& folder, std::vector<std::filesystem::path> hidden);

  /// The folder, without links in its path.
  [[nodiscard]] const std::filesystem::path& root() const { return root_; }
  [[nodiscard]] const Digest& hash() const { return hash_; }

  /// Both fill an empty folder, and throw InputError if a file has changed since it was hashed.
  void copy_to(const std::filesystem::path& target) const;
  /// Nothing may write to this copy, as it shares files with an earlier one.
  void share_to(const std::filesystem::path& target) const;

  /// Tells the next command what this one has found. `is_plain_copy` says that the slot's files are the source's.
  void remember_in(const CacheSlot& slot, bool is_plain_copy) const;

 private:
  using Bytes = decltype(Digest::bytes);

  [[nodiscard]] Bytes stamp_of(const Entry& entry) const;
  void copy_checked(const Entry& entry, const std::filesystem::path& target) const;

  std::filesystem::path root_;
  std::filesystem::path last_slot_;  ///< A link to the slot that this folder had in the last command.
  std::filesystem::path last_copy_;  ///< That slot's files, if they are a plain copy.
  std::map<Bytes, Digest> known_;    ///< What that command found: the digest of the file that has each stamp.
  std::time_t listed_at_ = std::time(nullptr);
  std::vector<Entry> entries_;
  Digest hash_;
};

}  // namespace seedjudge::folder
