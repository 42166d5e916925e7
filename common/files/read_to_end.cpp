#include "common/files/read_to_end.hpp"

#include <unistd.h>

#include <cerrno>
#include <new>

#include "common/error.hpp"
#include "common/text/format.hpp"

namespace seedjudge {

MappedBytes read_to_end(const Descriptor& file, std::string_view name, std::size_t most_bytes) try {
  MappedBytes pages;
  while (pages.bytes().size() <= most_bytes) {
    const std::span<char> room = pages.room();
    const ssize_t count = TEMP_FAILURE_RETRY(read(file.number(), room.data(), room.size()));
    if (count < 0) throw_file_error("read", name);
    if (count == 0) return pages;
    pages.extend(static_cast<std::size_t>(count));
  }
  throw format_error(ErrorCode::limit_exceeded, std::string{name},
                     formatted("longer than the limit of {} bytes that are read into memory", most_bytes));
} catch (const std::bad_alloc&) {
  throw MachineError{ErrorCode::out_of_memory, formatted("out of memory while reading {}", name)};
}

}  // namespace seedjudge
