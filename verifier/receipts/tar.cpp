#include "verifier/receipts/tar.hpp"

#include <algorithm>
#include <cstring>
#include <optional>
#include <utility>

#include "common/arithmetic.hpp"
#include "common/error.hpp"
#include "common/output_file.hpp"
#include "common/text.hpp"
#include "common/user_text.hpp"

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
  [[nodiscard]] bool holds_long_name() const { return bytes_[type_offset] == 'L'; }
  [[nodiscard]] bool holds_pax_records() const { return bytes_[type_offset] == 'x'; }
  [[nodiscard]] std::uint64_t size() const { return number(size_field); }
  [[nodiscard]] fs::path name() const {
    const bool has_prefix = bytes_.compare(magic_offset, posix_magic.size(), posix_magic) == 0;
    return fs::path{has_prefix ? text(prefix_field) : ""} / text(name_field);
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

/// What a member's header has no room for. GNU tar and pax put it in a member that goes before.
struct Extension {
  std::optional<fs::path> name;
  std::optional<std::uint64_t> size;
};

/// Each record is "LENGTH KEY=VALUE\n", and its length counts all of that. Nothing if they are malformed.
std::optional<Extension> parse_pax_records(std::string_view records) {
  constexpr std::string_view name_key = "path=";
  constexpr std::string_view size_key = "size=";
  Extension extension;
  while (!records.empty()) {
    const std::string_view digits = records.substr(0, records.find(' '));
    const std::size_t length = parse_number<std::size_t>(digits).value_or(0);
    if (length < digits.size() + 2 || length > records.size()) return std::nullopt;
    const std::string_view record = records.substr(digits.size() + 1, length - digits.size() - 2);
    if (record.starts_with(name_key)) extension.name = record.substr(name_key.size());
    if (record.starts_with(size_key)) extension.size = parse_number<std::uint64_t>(record.substr(size_key.size()));
    records.remove_prefix(length);
  }
  return extension;
}

std::optional<Extension> read_extension(const TarHeader& header, const Extent& content) {
  constexpr std::uint64_t longest = 1 << 20;
  if (content.bytes > longest) return std::nullopt;
  const std::string text = content.read();
  return header.holds_pax_records() ? parse_pax_records(text) : Extension{.name = text.substr(0, text.find('\0'))};
}

}  // namespace

std::vector<TarMember> files_in_tar(const fs::path& archive) {
  const std::uint64_t size = fs::file_size(archive);
  if (is_gzip(Extent{archive, 0, std::min<std::uint64_t>(size, 2)}.read()))
    throw InputError{concat(archive.native(), " is packed; run gunzip on it first")};
  std::vector<TarMember> members;
  Extension ahead;
  for (std::uint64_t offset = 0; offset + tar_block <= size;) {
    const auto damage = [&] {
      return FormatError{concat(archive.native(), ": the header at byte ", offset, " is damaged")};
    };
    const TarHeader header{Extent{archive, offset, tar_block}.read()};
    if (header.ends_archive() || (offset == 0 && !header.intact())) break;
    if (!header.intact()) throw damage();
    const Extension own = std::exchange(ahead, {});
    const Extent content{archive, offset + tar_block, own.size.value_or(header.size())};
    if (content.bytes > size - content.offset) throw FormatError{concat(archive.native(), " is cut short")};
    if (header.is_file()) members.push_back({own.name.value_or(header.name()).lexically_normal(), content});
    if (header.holds_long_name() || header.holds_pax_records()) {
      const auto extension = read_extension(header, content);
      if (!extension) throw damage();
      ahead = *extension;
    }
    offset = content.offset + divide_up(content.bytes, tar_block) * tar_block;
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
