#include "common/encoding.hpp"

#include <array>
#include <filesystem>

#include "common/error.hpp"
#include "common/text.hpp"

namespace seedjudge {
namespace {

/// For UTF-16 text, which of a unit's two bytes is the low one.
std::optional<std::size_t> utf16_low_byte(std::string_view bytes) {
  if (bytes.size() < 2 || bytes.size() % 2 != 0) return std::nullopt;
  if (bytes.starts_with("\xff\xfe") || (bytes[0] != '\0' && bytes[1] == '\0')) return 0;
  if (bytes.starts_with("\xfe\xff") || (bytes[0] == '\0' && bytes[1] != '\0')) return 1;
  return std::nullopt;
}

struct ArchiveKind {
  std::size_t offset;
  std::string_view signature;
  std::string_view remedy;
};

constexpr std::array<ArchiveKind, 5> archive_kinds{
    {{0, "PK\x03\x04", "a zip archive or a workbook; unpack it, or save it as text"},
     {4, "1AY&SY", "packed with bzip2; unpack it first"},
     {0, "\xfd\x37zXZ", "packed with xz; unpack it first"},
     {0, "\x28\xb5\x2f\xfd", "packed with zstd; unpack it first"},
     {256, {"\0ustar", 6}, "a tar archive; unpack it first"}}};

}  // namespace

std::optional<std::string> utf8_from_utf16(std::string_view bytes, std::string_view file) {
  const auto low_byte = utf16_low_byte(bytes);
  if (!low_byte) return std::nullopt;
  std::u16string units(bytes.size() / 2, u'\0');
  for (std::size_t at = 0; at < bytes.size(); at += 2)
    units[at / 2] =
        static_cast<unsigned char>(bytes[at + *low_byte]) | static_cast<unsigned char>(bytes[at + 1 - *low_byte]) << 8;
  try {
    // The standard library's one converter that is not deprecated.
    return std::filesystem::path{units}.string();
  } catch (const std::filesystem::filesystem_error&) {
    throw FormatError{concat(file, ": damaged UTF-16")};
  }
}

void refuse_archive(std::string_view bytes, std::string_view file) {
  for (const auto& [offset, signature, remedy] : archive_kinds)
    if (bytes.size() > offset && bytes.substr(offset).starts_with(signature))
      throw FormatError{concat(file, ": this is ", remedy)};
}

}  // namespace seedjudge
