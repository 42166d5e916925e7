#include "verifier/receipts/tar.hpp"

#include <algorithm>
#include <cstring>

#include "common/arithmetic.hpp"
#include "common/error.hpp"
#include "common/output_file.hpp"
#include "common/text.hpp"

namespace seedjudge::receipts {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t tar_block = 512;

/// POSIX's ustar header, with GNU's binary numbers for sizes from 8 GiB.
class TarHeader {
 public:
  explicit TarHeader(std::string bytes) : bytes_{std::move(bytes)} {}
  TarHeader(std::string_view name, std::uint64_t size) : bytes_(tar_block, '\0') {
    name.copy(bytes_.data(), name_field.size);
    put_number(mode_field, 0644);
    put_number(size_field, size);
    bytes_[type_offset] = '0';
    posix_magic.copy(&bytes_[magic_offset], posix_magic.size());
    put_number(checksum_field, checksum());
  }

  [[nodiscard]] const std::string& bytes() const { return bytes_; }
  [[nodiscard]] bool ends_archive() const { return bytes_.find_first_not_of('\0') == std::string::npos; }
  [[nodiscard]] bool intact() const { return number(checksum_field) == checksum(); }
  [[nodiscard]] bool is_file() const { return bytes_[type_offset] == '0' || bytes_[type_offset] == '\0'; }
  [[nodiscard]] std::uint64_t size() const { return number(size_field); }
  [[nodiscard]] fs::path name() const {
    const bool has_prefix = bytes_.compare(magic_offset, posix_magic.size(), posix_magic) == 0;
    return (fs::path{has_prefix ? text(prefix_field) : ""} / text(name_field)).lexically_normal();
  }

 private:
  struct Field {
    std::size_t offset;
    std::size_t size;
  };
  static constexpr Field name_field{0, 100}, mode_field{100, 8}, size_field{124, 12}, checksum_field{148, 8},
      prefix_field{345, 155};
  static constexpr std::size_t type_offset = 156, magic_offset = 257;
  static constexpr std::string_view posix_magic{"ustar\00000", 8};
  static constexpr char binary_mark = '\x80';

  [[nodiscard]] std::string text(Field field) const {
    return {&bytes_[field.offset], strnlen(&bytes_[field.offset], field.size)};
  }
  [[nodiscard]] std::uint64_t number(Field field) const {
    if (bytes_[field.offset] != binary_mark) return std::strtoull(text(field).c_str(), nullptr, 8);
    std::uint64_t value = 0;
    for (const char byte : bytes_.substr(field.offset + 1, field.size - 1))
      value = value << 8 | static_cast<unsigned char>(byte);
    return value;
  }
  void put_number(Field field, std::uint64_t value) {
    const bool binary = value >> 3 * (field.size - 1) != 0;
    for (std::size_t place = field.size - (binary ? 0 : 1); place-- > 0; value >>= binary ? 8 : 3)
      bytes_[field.offset + place] = static_cast<char>(binary ? value : '0' + value % 8);
    if (binary) bytes_[field.offset] = binary_mark;
  }
  [[nodiscard]] std::uint64_t checksum() const {
    std::uint64_t sum = 0;
    std::string blanked = bytes_;
    std::fill_n(&blanked[checksum_field.offset], checksum_field.size, ' ');
    for (const char byte : blanked) sum += static_cast<unsigned char>(byte);
    return sum;
  }

  std::string bytes_;
};

}  // namespace

std::vector<TarMember> files_in_tar(const fs::path& archive) {
  const std::uint64_t size = fs::file_size(archive);
  if (is_gzip(Extent{archive, 0, std::min<std::uint64_t>(size, 2)}.read()))
    throw InputError{concat(archive.native(), " is packed; run gunzip on it first")};
  std::vector<TarMember> members;
  for (std::uint64_t offset = 0; offset + tar_block <= size;) {
    const TarHeader header{Extent{archive, offset, tar_block}.read()};
    if (header.ends_archive() || (offset == 0 && !header.intact())) break;
    if (!header.intact()) throw FormatError{concat(archive.native(), ": the header at byte ", offset, " is damaged")};
    offset += tar_block;
    if (header.size() > size - offset) throw FormatError{concat(archive.native(), " is cut short")};
    if (header.is_file()) members.push_back({header.name(), {archive, offset, header.size()}});
    offset += divide_up(header.size(), tar_block) * tar_block;
  }

  return members;
}

void write_tar(const Bundle& bundle, const fs::path& archive) {
  OutputFile output{archive};
  for (const auto& [name, extent] : bundle) {
    output.write(TarHeader{name, extent.bytes}.bytes());
    extent.read([&](std::string_view piece) { output.write(piece); });
    output.write(std::string(-extent.bytes % tar_block, '\0'));
  }
  output.write(std::string(2 * tar_block, '\0'));
  output.commit();
}

}  // namespace seedjudge::receipts
