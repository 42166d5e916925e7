#include "common/files/descriptor.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

#include "common/error.hpp"
#include "common/text/format.hpp"

namespace seedjudge {

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

void throw_file_error(std::string_view action, std::string_view file) {
  const int cause = errno;
  const std::string message = formatted("cannot {} {}: {}", action, file, std::generic_category().message(cause));
  switch (cause) {
    case ENOENT:
      throw InputError{ErrorCode::file_not_found, message, file};
    case EACCES:
    case EPERM:
    case EROFS:
      throw InputError{ErrorCode::permission_denied, message, file};
    case EISDIR:
      throw InputError{ErrorCode::not_a_file, message, file};
    case ENOTDIR:
      throw InputError{ErrorCode::not_a_folder, message, file};
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
      throw MachineError{ErrorCode::disk_full, message, file};
    case ENOMEM:
      throw MachineError{ErrorCode::out_of_memory, message, file};
    case EIO:
    case EMFILE:
    case ENFILE:
      throw MachineError{ErrorCode::file_error, message, file};
    default:
      throw InputError{ErrorCode::file_error, message, file};
  }
}

void write_all(const Descriptor& file, std::string_view bytes, std::string_view name) {
  while (!bytes.empty()) {
    const ssize_t count = write(file.number(), bytes.data(), bytes.size());
    if (count >= 0)
      bytes.remove_prefix(static_cast<std::size_t>(count));
    else if (errno == EPIPE)
      return;
    else if (errno != EINTR)
      throw_file_error("write", name);
  }
}

Descriptor open_to_write(const std::filesystem::path& file, int flags) {
  Descriptor opened{open(file.c_str(), O_RDWR | O_CLOEXEC | flags, DEFFILEMODE)};
  if (!opened) throw_file_error("write", file.native());
  return opened;
}

void make_folder(const std::filesystem::path& folder) {
  std::error_code failure;
  std::filesystem::create_directories(folder, failure);
  errno = failure.value();
  if (failure) throw_file_error("make the folder", folder.native());
}

void sync_to_disk(const std::filesystem::path& path) {
  const Descriptor opened{open(path.c_str(), O_RDONLY | O_CLOEXEC)};
  if (!opened || (fsync(opened.number()) != 0 && errno != EINVAL)) throw_file_error("write", path.native());
}

bool try_to_lock(const Descriptor& file) {
  return flock(file.number(), LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK;
}

void wait_for_lock(const Descriptor& file, Lock kind) {
  TEMP_FAILURE_RETRY(flock(file.number(), kind == Lock::exclusive ? LOCK_EX : LOCK_SH));
}

}  // namespace seedjudge
