#include "common/files/input_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "common/error.hpp"
#include "common/files/archive.hpp"
#include "common/files/gzip.hpp"
#include "common/files/read_to_end.hpp"
#include "common/system/memory.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"

namespace seedjudge {
namespace {

MappedBytes map_or_read(const Descriptor& file, const std::string& name) {
  struct stat status {};
  if (!file || fstat(file.number(), &status) != 0) throw_file_error("read", name);
  // Refuse a character device, such as /dev/zero, because it may never end.
  if (char first = 0; S_ISCHR(status.st_mode) && isatty(file.number()) == 0 && read(file.number(), &first, 1) > 0)
    throw InputError{ErrorCode::not_a_file, formatted("cannot read {}: it is a device, not a file or a pipe", name),
                     name};
  // Standard input may be a file of which the caller has read a part.
  if (S_ISREG(status.st_mode) && lseek(file.number(), 0, SEEK_CUR) == 0) {
    if (auto mapped = MappedBytes::map(file, static_cast<std::size_t>(status.st_size))) return std::move(*mapped);
    require_memory(static_cast<std::size_t>(status.st_size), formatted("reading {}", name));
  }
  return read_to_end(file, name, max_buffered_bytes);
}

MappedBytes decompressed(std::string_view compressed, const std::string& name, ThreadPool* threads) {
  const std::size_t limit =
      std::clamp(max_compression_ratio * compressed.size(), decompression_allowance, max_buffered_bytes);
  if (is_gzip(compressed)) return gunzip(compressed, limit, name, threads);
  MappedBytes pages;
  decompress(compressed, name, [&](std::string_view piece) {
    if (pages.bytes().size() + piece.size() > limit)
      throw format_error(ErrorCode::limit_exceeded, name,
                         formatted("decompresses to more than the limit of {} bytes; decompress it first", limit));
    while (!piece.empty()) {
      const std::span<char> room = pages.room();
      const std::size_t copied = piece.copy(room.data(), room.size());
      pages.extend(copied);
      piece.remove_prefix(copied);
    }
  });
  return pages;
}

}  // namespace

InputFile::InputFile(const std::filesystem::path& path, ThreadPool* threads)
    : name_{path == "-" ? "standard input" : path.string()} {
  const Descriptor file{path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY | O_CLOEXEC)};
  pages_ = map_or_read(file, name_);
  if (compression_of(pages_.bytes()) != Compression::none) pages_ = decompressed(pages_.bytes(), name_, threads);
  bytes_ = pages_.bytes();
  if (is_tar(bytes_)) choose_file_in_tar();
}

void InputFile::choose_file_in_tar() {
  using Path = std::filesystem::path;
  std::vector<TarFile> files = files_in_tar(bytes_, name_);
  // macOS adds a hidden metadata file for each file that it archives.
  std::erase_if(files, [](const TarFile& file) { return Path{file.name}.filename().native().starts_with('.'); });
  if (files.empty()) throw format_error(ErrorCode::empty_file, name_, "this tar archive holds no file");
  const auto is_main = [&](const TarFile& file) {
    return files.size() == 1 || Path{file.name}.stem() == Path{file.name}.parent_path().filename();
  };
  if (std::ranges::count_if(files, is_main) != 1)
    throw format_error(ErrorCode::wrong_format, name_,
                       formatted("this tar archive holds {} files, such as {} and {}; extract it and name one",
                                 files.size(), quote(files[0].name), quote(files[1].name)));
  const TarFile& chosen = *std::ranges::find_if(files, is_main);
  name_ += formatted(" ({})", quote(chosen.name));
  bytes_ = bytes_.substr(chosen.offset, chosen.bytes);
}

void require_readable(const std::filesystem::path& path) {
  if (path == "-") return;
  if (access(path.c_str(), R_OK) != 0) throw_file_error("read", path.native());
  if (std::filesystem::is_directory(path))
    throw InputError{ErrorCode::not_a_file, formatted("cannot read {}: Is a directory", path.native()), path.native()};
}

}  // namespace seedjudge
