#include "common/files/file_name.hpp"

#include <algorithm>
#include <array>

namespace seedjudge {

Compression compression_named(const std::filesystem::path& file) {
  const std::string name = lower_case(file.filename().native());
  if (name.ends_with(".gz") || name.ends_with(".bgz")) return Compression::gzip;
  if (name.ends_with(".bz2")) return Compression::bzip2;
  if (name.ends_with(".xz")) return Compression::xz;
  if (name.ends_with(".zst") || name.ends_with(".zstd")) return Compression::zstd;
  return Compression::none;
}

bool names_unsupported_compression(const std::filesystem::path& file) {
  constexpr std::array endings{".tar", ".tgz", ".tbz", ".tbz2", ".txz", ".tzst", ".zip", ".7z",
                               ".rar", ".lz4", ".lz",  ".lzma", ".lzo", ".br",   ".npz", ".xlsx"};
  return std::ranges::count(endings, uncompressed_extension(file)) > 0 || file.extension() == ".Z";
}

std::string uncompressed_name(const std::filesystem::path& file) {
  std::string name = lower_case(file.filename().native());
  if (compression_named(file) != Compression::none) name.resize(name.rfind('.'));
  return name;
}

std::string uncompressed_extension(const std::filesystem::path& file) {
  return std::filesystem::path{uncompressed_name(file)}.extension();
}

}  // namespace seedjudge
