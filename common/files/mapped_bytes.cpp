#include "common/files/mapped_bytes.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <new>
#include <tuple>

#include "common/system/compiler.hpp"

#if SEEDJUDGE_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#endif

namespace seedjudge {
namespace {

/// A read past the end of a mapped file finds zeros until the page ends. AddressSanitizer sees it only if it is told.
void guard_rest_of_page([[maybe_unused]] const char* start, [[maybe_unused]] std::size_t size,
                        [[maybe_unused]] bool guarded) {
#if SEEDJUDGE_ADDRESS_SANITIZER
  constexpr std::size_t least_page_bytes = 4096;
  (guarded ? __asan_poison_memory_region : __asan_unpoison_memory_region)(start + size, -size % least_page_bytes);
#endif
}

}  // namespace

void MappedBytes::Unmap::operator()(char* start) const {
  guard_rest_of_page(start, capacity, false);
  munmap(start, capacity);
}

std::optional<MappedBytes> MappedBytes::map(const Descriptor& file, std::size_t size) {
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number(), 0);
  if (start == MAP_FAILED) return std::nullopt;
  MappedBytes pages;
  pages.start_ = Owner{static_cast<char*>(start), Unmap{size}};
  pages.size_ = size;
  guard_rest_of_page(pages.start_.get(), size, true);
  return pages;
}

std::span<char> MappedBytes::room() {
  constexpr std::size_t least_growth = 1 << 20;
  if (size_ == start_.get_deleter().capacity) {
    const std::size_t capacity = size_ + size_ / 8 + least_growth;
    void* start = start_ ? mremap(start_.get(), size_, capacity, MREMAP_MAYMOVE)
                         : mmap(nullptr, capacity, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) throw std::bad_alloc{};
    std::ignore = start_.release();  // The old mapping lives on in the new one.
    start_ = Owner{static_cast<char*>(start), Unmap{capacity}};
  }
  return {start_.get() + size_, start_.get_deleter().capacity - size_};
}

MappedBytes map_file(const std::filesystem::path& path) {
  const Descriptor file{open(path.c_str(), O_RDONLY | O_CLOEXEC)};
  struct stat status {};
  if (!file || fstat(file.number(), &status) != 0) throw_file_error("read", path.native());
  if (status.st_size == 0) return {};
  auto pages = MappedBytes::map(file, static_cast<std::size_t>(status.st_size));
  if (!pages) throw_file_error("read", path.native());
  return std::move(*pages);
}

}  // namespace seedjudge
