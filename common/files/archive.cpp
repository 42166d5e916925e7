#include "common/files/archive.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <clocale>
#include <new>
#include <utility>

#include "common/error.hpp"
#include "common/files/gzip.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge {
namespace {

using Archive = std::unique_ptr<archive, int (*)(archive*)>;

struct Filter {
  Compression compression;
  int code;
  const char* name;
};

const Filter& filter_of(Compression compression) {
  static constexpr std::array<Filter, 3> filters{{{Compression::bzip2, ARCHIVE_FILTER_BZIP2, "bzip2"},
                                                  {Compression::xz, ARCHIVE_FILTER_XZ, "xz"},
                                                  {Compression::zstd, ARCHIVE_FILTER_ZSTD, "zstd"}}};
  return filters.at(std::ranges::find(filters, compression, &Filter::compression) - filters.begin());
}

template <class Object>
Object* allocated(Object* object) {
  if (object == nullptr) throw std::bad_alloc{};
  return object;
}

/// libarchive converts names to and from the thread's locale, which this sets to UTF-8 while it lives.
class Utf8Names {
 public:
  Utf8Names() {
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    former_ = uselocale(utf8);
  }
  ~Utf8Names() { uselocale(former_); }
  Utf8Names(const Utf8Names&) = delete;
  Utf8Names& operator=(const Utf8Names&) = delete;

 private:
  locale_t former_;
};

ArchiveMember::Kind kind_of(archive_entry* entry) {
  using Kind = ArchiveMember::Kind;
  const auto type = archive_entry_filetype(entry);
  if (type == AE_IFLNK || archive_entry_hardlink(entry) != nullptr) return Kind::link;
  if (type != AE_IFREG) return type == AE_IFDIR ? Kind::folder : Kind::special;
  return (archive_entry_perm(entry) & S_IXUSR) != 0 ? Kind::program : Kind::file;
}

}  // namespace

Compression compression_of(std::string_view bytes) {
  if (is_gzip(bytes)) return Compression::gzip;
  if (bytes.starts_with("BZh") && bytes.size() > 3 && bytes[3] >= '1' && bytes[3] <= '9') return Compression::bzip2;
  if (bytes.starts_with("\xfd\x37zXZ")) return Compression::xz;
  // pzstd begins with a frame of four bytes that is to be skipped.
  if (bytes.starts_with("\x28\xb5\x2f\xfd") || bytes.starts_with(std::string_view{"\x50\x2a\x4d\x18\x04\0\0\0", 8}))
    return Compression::zstd;
  return Compression::none;
}

void decompress(std::string_view compressed, std::string_view file, const std::function<void(std::string_view)>& take) {
  const Filter& filter = filter_of(compression_of(compressed));
  const Archive reader{allocated(archive_read_new()), archive_read_free};
  // With automatic detection, libarchive would decompress nested layers too, and no limit would bound that work.
  if (archive_read_append_filter(reader.get(), filter.code) != ARCHIVE_OK)
    throw MachineError{ErrorCode::missing_dependency,
                       formatted("cannot read {}: this libarchive was built without {}", file, filter.name)};
  archive_read_support_format_raw(reader.get());
  archive_read_support_format_empty(reader.get());
  archive_entry* entry = nullptr;
  int status = archive_read_open_memory(reader.get(), compressed.data(), compressed.size());
  // Damage before the first byte of output only sets the error message, and would otherwise look like an empty file.
  if (archive_error_string(reader.get()) != nullptr) status = ARCHIVE_FATAL;
  if (status == ARCHIVE_OK) status = archive_read_next_header(reader.get(), &entry);
  while (status == ARCHIVE_OK) {
    const void* piece = nullptr;
    std::size_t size = 0;
    la_int64_t offset = 0;
    status = archive_read_data_block(reader.get(), &piece, &size, &offset);
    if (status == ARCHIVE_OK) take({static_cast<const char*>(piece), size});
  }
  // A later stream whose header is damaged looks to libarchive like the end.
  if (status != ARCHIVE_EOF ||
      compressed.find_first_not_of('\0', archive_filter_bytes(reader.get(), -1)) != compressed.npos)
    throw format_error(ErrorCode::damaged_archive, file, formatted("the {} data is damaged or cut short", filter.name));
}

bool is_tar(std::string_view bytes) {
  constexpr std::size_t last_of_link_name = 256;
  return bytes.size() > last_of_link_name &&
         bytes.substr(last_of_link_name).starts_with(std::string_view{"\0ustar", 6});
}

std::vector<TarFile> files_in_tar(std::string_view bytes, std::string_view file) {
  const Archive reader{allocated(archive_read_new()), archive_read_free};
  archive_read_support_format_tar(reader.get());
  std::vector<TarFile> files;
  if (archive_read_open_memory(reader.get(), bytes.data(), bytes.size()) != ARCHIVE_OK) return files;
  for (archive_entry* entry = nullptr;;) {
    const int status = archive_read_next_header(reader.get(), &entry);
    if (status == ARCHIVE_EOF) return files;
    // For a name that the locale cannot represent, libarchive warns and returns the raw bytes, which will do.
    if (status != ARCHIVE_OK && (status != ARCHIVE_WARN || archive_errno(reader.get()) != EILSEQ))
      throw format_error(
          ErrorCode::damaged_archive, file,
          formatted("the header at byte {} is damaged or cut short", archive_read_header_position(reader.get())));
    const char* name = archive_entry_pathname(entry);
    if (archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry) != nullptr || name == nullptr)
      continue;
    if (archive_entry_sparse_count(entry) > 0)
      throw format_error(ErrorCode::unsupported, file,
                         formatted("{} is stored with holes; extract the archive first", quote(name)));
    const TarFile& added =
        files.emplace_back(TarFile{name, static_cast<std::uint64_t>(archive_filter_bytes(reader.get(), 0)),
                                   static_cast<std::uint64_t>(archive_entry_size(entry))});
    if (added.bytes > bytes.size() - added.offset)
      throw FormatError{ErrorCode::damaged_archive, formatted("{} is cut short", file)};
  }
}

void read_archive(std::string_view bytes, std::string_view file, const std::function<void(const ArchiveMember&)>& begin,
                  const std::function<void(std::string_view)>& take) {
  const Utf8Names names;
  const Archive reader{allocated(archive_read_new()), archive_read_free};
  archive_read_support_format_tar(reader.get());
  archive_read_support_format_zip(reader.get());
  if (archive_read_open_memory(reader.get(), bytes.data(), bytes.size()) != ARCHIVE_OK)
    throw format_error(ErrorCode::wrong_format, file, "it is neither a zip nor a tar archive");
  const auto damaged = [&] {
    const char* cause = archive_error_string(reader.get());
    return format_error(ErrorCode::damaged_archive, file,
                        formatted("it cannot be unpacked: {}", printable(cause != nullptr ? cause : "it is damaged")));
  };
  std::array<char, 1 << 15> piece;
  for (archive_entry* entry = nullptr;;) {
    const int status = archive_read_next_header(reader.get(), &entry);
    if (status == ARCHIVE_EOF) return;
    if (status != ARCHIVE_OK || archive_entry_pathname(entry) == nullptr) throw damaged();
    begin({archive_entry_pathname(entry), kind_of(entry)});
    while (const la_ssize_t count = archive_read_data(reader.get(), piece.data(), piece.size())) {
      if (count < 0) throw damaged();
      take({piece.data(), static_cast<std::size_t>(count)});
    }
  }
}

ArchiveWriter::ArchiveWriter() : archive_{allocated(archive_write_new()), archive_write_free} {
  check(archive_write_set_format_pax_restricted(archive_.get()));
  open();
}

ArchiveWriter::ArchiveWriter(Compression compression) : archive_{allocated(archive_write_new()), archive_write_free} {
  check(archive_write_set_format_raw(archive_.get()));
  check(archive_write_add_filter(archive_.get(), filter_of(compression).code));
  // At its usual level, xz would take longer than most solvers.
  check(archive_write_set_filter_option(archive_.get(), nullptr, "compression-level", "1"));
  open();
  start_file("", 0);
}

void ArchiveWriter::open() {
  const auto keep = [](archive* /*writer*/, void* ready, const void* bytes, std::size_t size) -> la_ssize_t {
    try {
      static_cast<std::string*>(ready)->append(static_cast<const char*>(bytes), size);
      return static_cast<la_ssize_t>(size);
    } catch (const std::bad_alloc&) {
      return -1;
    }
  };
  check(archive_write_set_bytes_per_block(archive_.get(), 0));
  check(archive_write_open(archive_.get(), &ready_, nullptr, keep, nullptr));
}

void ArchiveWriter::start_file(const std::string& name, std::uint64_t bytes, bool is_program) {
  const Utf8Names names;
  const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry{allocated(archive_entry_new()),
                                                                       archive_entry_free};
  archive_entry_set_pathname(entry.get(), name.c_str());
  archive_entry_set_mode(entry.get(), AE_IFREG | (is_program ? 0755 : 0644));
  archive_entry_set_size(entry.get(), static_cast<la_int64_t>(bytes));
  check(archive_write_header(archive_.get(), entry.get()));
}

std::string ArchiveWriter::write(std::string_view piece) {
  // One call takes less than 2 GiB.
  constexpr std::size_t step = 1 << 30;
  for (std::size_t at = 0; at < piece.size(); at += step)
    check(archive_write_data(archive_.get(), piece.data() + at, std::min(step, piece.size() - at)));
  return std::exchange(ready_, {});
}

std::string ArchiveWriter::finish() {
  check(archive_write_close(archive_.get()));
  return std::exchange(ready_, {});
}

void ArchiveWriter::check(std::int64_t status) const {
  if (status >= 0) return;
  const char* cause = archive_error_string(archive_.get());
  throw MachineError{ErrorCode::machine_fault,
                     formatted("cannot compress a file: {}", cause != nullptr ? cause : "out of memory")};
}

}  // namespace seedjudge
