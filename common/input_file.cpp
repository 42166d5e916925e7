#include "common/input_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <new>

#include "common/error.hpp"
#include "common/gzip.hpp"
#include "common/memory.hpp"
#include "common/text.hpp"

namespace seedjudge {
namespace {

Pages read_to_end(const Descriptor& file, const std::string& name) try {
  Pages pages;
  while (pages.bytes().size() <= max_buffered_bytes) {
    const std::span<char> room = pages.room();
    const ssize_t count = read(file.number(), room.data(), room.size());
    if (count == 0) return pages;
    if (count > 0)
      pages.extend(static_cast<std::size_t>(count));
    else if (errno != EINTR)
      throw_file_error("read", name);
  }
  throw FormatError{concat(name, ": longer than the limit of ", max_buffered_bytes, " bytes for a pipe")};
} catch (const std::bad_alloc&) {
  throw MachineError{concat("out of memory while reading ", name)};
}

Pages map_or_read(const Descriptor& file, const std::string& name) {
  struct stat status {};
  if (!file || fstat(file.number(), &status) != 0) throw_file_error("read", name);
  // Such a device may never end, as /dev/zero does not.
  if (char first = 0; S_ISCHR(status.st_mode) && isatty(file.number()) == 0 && read(file.number(), &first, 1) > 0)
    throw InputError{concat("cannot read ", name, ": it is a device, not a file or a pipe")};
  // Standard input may be a file of which the caller has read a part.
  if (S_ISREG(status.st_mode) && lseek(file.number(), 0, SEEK_CUR) == 0) {
    if (auto mapped = Pages::map(file, static_cast<std::size_t>(status.st_size))) return std::move(*mapped);
    require_memory(static_cast<std::size_t>(status.st_size), concat("reading ", name));
  }
  return read_to_end(file, name);
}

}  // namespace

InputFile::InputFile(const std::filesystem::path& path, ThreadPool* threads)
    : name_{path == "-" ? "standard input" : path.string()} {
  const Descriptor file{path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)};
  pages_ = map_or_read(file, name_);
  if (is_gzip(bytes()))
    pages_ = gunzip(bytes(), std::clamp(max_gzip_ratio * bytes().size(), gzip_allowance, max_buffered_bytes), name_,
                    threads);
}

void require_readable(const std::filesystem::path& path) {
  if (path == "-") return;
  if (access(path.c_str(), R_OK) != 0) throw_file_error("read", path.native());
  if (std::filesystem::is_directory(path)) throw InputError{concat("cannot read ", path.native(), ": Is a directory")};
}

}  // namespace seedjudge
