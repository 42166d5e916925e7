#include "arena/sandbox/jit_cache.hpp"

#include <cstdint>
#include <cstring>
#include <fstream>

#include "arena/sandbox/needs/needs.hpp"
#include "common/error.hpp"

namespace seedjudge::sandbox {

namespace fs = std::filesystem;

namespace {

// nvcc embeds a "fat binary" for each source file: a header, then an image of its kernels for each target.
struct FatHeader {
  std::uint64_t signature;
  std::uint64_t bytes;  ///< Of all the images.
};

struct ImageHeader {
  enum class Kind : std::uint16_t { ptx = 1, machine_code = 2 };

  Kind kind;
  std::uint16_t version;
  std::uint32_t header_bytes;
  std::uint64_t bytes;
  std::uint32_t unused[3];
  std::uint32_t capability;
};

template <class Header>
Header header_at(std::string_view bytes) {
  Header header{};
  std::memcpy(&header, bytes.data(), std::min(bytes.size(), sizeof header));
  return header;
}

bool has_only_ptx(std::string_view images, unsigned capability) {
  bool has_ptx = false;
  while (images.size() >= sizeof(ImageHeader)) {
    const auto image = header_at<ImageHeader>(images);
    if (image.header_bytes < sizeof image || image.header_bytes > images.size() ||
        image.bytes > images.size() - image.header_bytes)
      break;
    // Machine code runs on later GPUs of the same generation.
    const bool fits = image.capability <= capability;
    if (image.kind == ImageHeader::Kind::machine_code && fits && image.capability / 10 == capability / 10) return false;
    has_ptx |= image.kind == ImageHeader::Kind::ptx && fits;
    images.remove_prefix(image.header_bytes + image.bytes);
  }
  return has_ptx;
}

}  // namespace

bool needs_jit(std::string_view program, unsigned capability) {
  constexpr std::string_view signature{"\x50\xED\x55\xBA\x01\x00\x10\x00", sizeof FatHeader::signature};
  // Without a fat binary, the program may still hold PTX as text, which it passes to the driver itself.
  if (program.find(signature) == std::string_view::npos) return program.find(".target sm_") != std::string_view::npos;
  for (std::size_t start = 0; (start = program.find(signature)) != std::string_view::npos;) {
    const auto header = header_at<FatHeader>(program.substr(start));
    program.remove_prefix(std::min(program.size(), start + sizeof header));
    const std::string_view images = program.substr(0, header.bytes);
    if (has_only_ptx(images, capability)) return true;
    program.remove_prefix(images.size());
  }
  return false;
}

JitCache read_jit_cache(const fs::path& folder) {
  constexpr int most_names = 4096;
  std::uintmax_t bytes_left = 256 << 20;
  JitCache cache;
  std::error_code error;
  if (fs::is_symlink(folder, error)) return cache;
  fs::recursive_directory_iterator entry{folder, error};
  for (int names = 0; names < most_names && entry != fs::end(entry); ++names, entry.increment(error)) {
    if (!fs::is_regular_file(entry->symlink_status(error))) continue;
    const std::uintmax_t bytes = entry->file_size(error);
    if (bytes > bytes_left) continue;
    bytes_left -= bytes;
    cache[entry->path().lexically_relative(folder)] = start_of(*entry, bytes);
  }
  return cache;
}

void write_jit_cache(const JitCache& cache, const fs::path& folder) {
  for (const auto& [name, bytes] : cache) {
    std::error_code ignored;
    fs::create_directories((folder / name).parent_path(), ignored);
    if (!(std::ofstream{folder / name, std::ios::binary} << bytes << std::flush))
      throw MachineError{ErrorCode::sandbox_failed, "cannot copy the solver's compiled kernels into its sandbox"};
  }
}

}  // namespace seedjudge::sandbox
