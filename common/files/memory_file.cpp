#include "common/files/memory_file.hpp"

#include <sys/mman.h>

#include "common/text/format.hpp"

namespace seedjudge {

MemoryFile::MemoryFile() : file_{memfd_create("seedjudge", MFD_CLOEXEC)} {
  if (!file_) throw_file_error("make", "a file in memory");
}

std::filesystem::path MemoryFile::path() const { return formatted("/proc/self/fd/{}", file_.number()); }

void MemoryFile::append(std::string_view bytes) const { write_all(file_, bytes, "a file in memory"); }

}  // namespace seedjudge
