#include "arena/sandbox/saves.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <tuple>

namespace seedjudge::sandbox {
namespace {

auto version_of(const struct stat& status) {
  return std::tie(status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

}  // namespace

std::optional<struct stat> Saves::status() const {
  struct stat found {};
  if (fstatat(folder_.number(), name_.c_str(), &found, AT_SYMLINK_NOFOLLOW) != 0) return std::nullopt;
  return found;
}

Descriptor Saves::hold() const {
  auto found = status();
  if (!found || !S_ISREG(found->st_mode)) return {};
  Descriptor file{openat(folder_.number(), name_.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)};
  // The kernel grants a read lease only on a file with no writer. It signals the holder when a writer arrives, so
  // choose SIGURG, which is ignored by default.
  fcntl(file.number(), F_SETSIG, SIGURG);
  if (!file || (fcntl(file.number(), F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN)) return {};
  // The solver may have swapped the file since the first look.
  if (fstat(file.number(), &*found) != 0 || !S_ISREG(found->st_mode)) return {};
  return static_cast<std::uint64_t>(found->st_size) <= largest_ ? std::move(file) : Descriptor{};
}

void Saves::remember(const Descriptor& copy, Seconds time) {
  const auto size = static_cast<std::size_t>(copied_.st_size);
  if (size > SaveHistory<std::string>::largest_answer) return;
  std::string bytes(size, '\0');
  if (pread(copy.number(), bytes.data(), size, 0) == copied_.st_size) history_.add(time, std::move(bytes), size);
}

void Saves::keep_copy(std::optional<Seconds> time) {
  constexpr std::size_t most_copies = 16;
  constexpr std::size_t piece_bytes = 1 << 30;
  if (const auto found = status(); !found || found->st_size == 0 || version_of(*found) == version_of(copied_)) return;
  const Descriptor file = hold();
  Descriptor copy{file ? memfd_create("save", MFD_CLOEXEC) : -1};
  if (!copy) return;
  fstat(file.number(), &copied_);
  while (sendfile(copy.number(), file.number(), nullptr, piece_bytes) > 0) continue;
  if (lseek(copy.number(), 0, SEEK_CUR) != copied_.st_size) return;
  if (time) remember(copy, *time);
  copies_.push_front(std::move(copy));

  std::uint64_t bytes = 0;
  std::size_t kept = 0;
  while (kept < std::min(copies_.size(), most_copies) &&
         (bytes += lseek(copies_[kept].number(), 0, SEEK_CUR)) <= largest_)
    ++kept;
  copies_.resize(kept);
}

}  // namespace seedjudge::sandbox
