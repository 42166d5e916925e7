#pragma once

#include <filesystem>
#include <string_view>
#include <utility>

namespace seedjudge {

/// The one owner of an open file.
class Descriptor {
 public:
  Descriptor() = default;
  /// Takes what open() returned, even a failure.
  explicit Descriptor(int number) : number_{number} {}
  Descriptor(Descriptor&& other) noexcept : number_{std::exchange(other.number_, -1)} {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_ = -1;
};

/// Throws "cannot ACTION FILE: " and errno's meaning: as a MachineError if the machine is at fault, as with a full
/// disk, and otherwise as an InputError.
[[noreturn]] void throw_file_error(std::string_view action, std::string_view file);

/// Writes all the bytes, or throws as above, calling the file `name`. A closed pipe is not an error.
void write_all(const Descriptor& file, std::string_view bytes, std::string_view name);

}  // namespace seedjudge

// Small steps on files and folders. They fail as `throw_file_error` does.
namespace seedjudge {

/// Opens a file for reading and writing, with additional `flags` for open().
Descriptor open_to_write(const std::filesystem::path& file, int flags);

/// Creates the folder and its parents, unless they exist.
void make_folder(const std::filesystem::path& folder);

/// Waits until a file's bytes, or a folder's names, are on the disk.
void sync_to_disk(const std::filesystem::path& path);

/// Locks the file until it is closed, or returns false if it is locked already. On a file system without locks, it
/// succeeds without locking.
[[nodiscard]] bool try_to_lock(const Descriptor& file);

enum class Lock { exclusive, shared };
/// Like `try_to_lock`, but waits until the lock is free.
void wait_for_lock(const Descriptor& file, Lock kind);

}  // namespace seedjudge
