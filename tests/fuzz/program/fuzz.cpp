// libFuzzer's entry points. Usage: fuzz --target=NAME [libFuzzer's options] [FOLDER or FILE]...
#include <sys/mman.h>

#include <iostream>
#include <new>

#include "tests/fuzz/targets/target.hpp"

namespace {

/// A few bytes may rightly ask for a matrix of 2^28 rows. Refusing such blocks keeps the fuzzer quick, and tries the
/// code's way out of a full memory.
constexpr std::size_t largest_block = 2 << 20;

const seedjudge::fuzz::Target* chosen = nullptr;
bool within_target = false;

}  // namespace

// The linker sends operator new and mmap here.
void* real_new(std::size_t bytes) asm("__real__Znwm");
void* capped_new(std::size_t bytes) asm("__wrap__Znwm");
decltype(mmap) real_mmap asm("__real_mmap");
decltype(mmap) capped_mmap asm("__wrap_mmap");

void* capped_new(std::size_t bytes) {
  if (within_target && bytes > largest_block) throw std::bad_alloc{};
  return real_new(bytes);
}

void* capped_mmap(void* place, std::size_t bytes, int rights, int flags, int file, off_t offset) noexcept {
  return within_target && bytes >= largest_block ? MAP_FAILED : real_mmap(place, bytes, rights, flags, file, offset);
}

extern "C" int LLVMFuzzerInitialize(int* count, char*** words) {
  for (const auto& [name, target] : seedjudge::fuzz::targets())
    if (*count > 1 && (*words)[1] == "--target=" + name) chosen = &target;
  if (chosen != nullptr) return 0;
  std::cerr << "The first argument must be one of:\n";
  for (const auto& [name, target] : seedjudge::fuzz::targets()) std::cerr << "  --target=" << name << '\n';
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  within_target = true;
  seedjudge::fuzz::accepts(*chosen, {bytes, size});
  within_target = false;
  return 0;
}
