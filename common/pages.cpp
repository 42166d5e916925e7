#include "common/pages.hpp"

#include <sys/mman.h>

#include <new>
#include <tuple>

namespace seedjudge {

void Pages::Unmap::operator()(char* start) const { munmap(start, capacity); }

std::optional<Pages> Pages::map(const Descriptor& file, std::size_t size) {
  void* start = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.number(), 0);
  if (start == MAP_FAILED) return std::nullopt;
  Pages pages;
  pages.start_ = Owner{static_cast<char*>(start), Unmap{size}};
  pages.size_ = size;
  return pages;
}

std::span<char> Pages::room() {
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

}  // namespace seedjudge
