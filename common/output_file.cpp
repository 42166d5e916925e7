#include "common/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <charconv>

#include "common/error.hpp"
#include "common/seed.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"

namespace seedjudge {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t buffer_bytes = 1 << 18;
constexpr mode_t new_file_mode = 0666;

bool is_device_or_pipe(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored);
}

/// Whether the path leads, through /proc, to a file without a name. No temporary file can be renamed over such a file.
bool is_nameless(const fs::path& path) {
  struct stat status {};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) && status.st_nlink == 0 && fs::is_symlink(path);
}

/// Where a chain of symbolic links ends, whether or not a file is there yet.
fs::path follow_links(const fs::path& start) {
  constexpr int longest_chain = 40;
  std::error_code ignored;
  fs::path path = fs::absolute(start);
  for (int links = 0; links < longest_chain && fs::is_symlink(path, ignored); ++links)
    path = path.parent_path() / fs::read_symlink(path);
  return path;
}

fs::path temporary_name_beside(const fs::path& target) {
  return target.parent_path() / formatted(".seedjudge-{}", Seed::from_entropy().hex().substr(0, 16));
}

}  // namespace

OutputFile::OutputFile(const fs::path& path, Compress compress)
    : name_{path == "-" ? "standard output" : path.string()} {
  if (path.empty()) throw InputError{ErrorCode::bad_output_name, "the output file's name is empty"};
  if (compress == Compress::by_name) {
    if (names_unsupported_compression(path))
      throw InputError{
          ErrorCode::bad_output_name,
          formatted(
              "cannot write {}: that is the name of an archive, or of a compression other than .gz, .bz2, .xz and .zst",
              name_)};
    if (const Compression compression = compression_named(path); compression == Compression::gzip)
      gzip_.emplace();
    else if (compression != Compression::none)
      other_compressor_.emplace(compression);
  }
  if (is_standard_output(path)) {
    file_ = Descriptor{dup(STDOUT_FILENO)};
  } else if (is_device_or_pipe(path) || is_nameless(path)) {
    file_ = Descriptor{open(path.c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC)};
  } else {
    target_ = follow_links(path);
    open_temporary();
  }
  if (!file_) throw_file_error("write", name_);
}

OutputFile::~OutputFile() {
  if (!temporary_path_.empty()) unlink(temporary_path_.c_str());
}

void OutputFile::open_temporary() {
  if (access(target_.c_str(), W_OK) != 0 && errno != ENOENT) throw_file_error("write", name_);
  struct stat replaced {};
  const bool replaces = stat(target_.c_str(), &replaced) == 0;
  if (S_ISDIR(replaced.st_mode))
    throw InputError{ErrorCode::not_a_file, formatted("cannot write {}: Is a directory", name_), name_};

  // O_TMPFILE needs /proc, through which `publish_temporary` gives the file its name.
  if (access("/proc/self/fd", X_OK) == 0)
    file_ = Descriptor{open(target_.parent_path().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, new_file_mode)};
  if (!file_) {
    temporary_path_ = temporary_name_beside(target_);
    file_ = Descriptor{open(temporary_path_.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, new_file_mode)};
  }
  if (file_ && replaces) fchmod(file_.number(), replaced.st_mode & ACCESSPERMS);
}

void OutputFile::publish_temporary() {
  if (fdatasync(file_.number()) != 0 && errno != EINVAL) throw_file_error("write", name_);
  if (temporary_path_.empty()) {
    const std::string nameless = formatted("/proc/self/fd/{}", file_.number());
    const auto link_as = [&](const fs::path& name) {
      return linkat(AT_FDCWD, nameless.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) == 0;
    };
    if (link_as(target_)) return;
    // The target exists. Only a rename can replace it, and that needs a temporary name to rename from.
    temporary_path_ = temporary_name_beside(target_);
    if (!link_as(temporary_path_)) throw_file_error("write", name_);
  }
  if (rename(temporary_path_.c_str(), target_.c_str()) != 0) throw_file_error("write", name_);
  temporary_path_.clear();
}

void OutputFile::write(std::string_view bytes) {
  if (pending_.size() + bytes.size() <= buffer_bytes) {
    pending_ += bytes;
    return;
  }
  encode(pending_);
  pending_.clear();
  encode(bytes);
}

void OutputFile::write_number(std::int64_t number, char separator) {
  std::array<char, 24> text;
  char* end = std::to_chars(text.data(), &text.back(), number).ptr;
  *end++ = separator;
  write({text.data(), end});
}

void OutputFile::write_pieces(std::size_t count, ThreadPool& threads,
                              const std::function<std::string(std::size_t)>& make) {
  encode(std::exchange(pending_, {}));
  if (gzip_) send(std::exchange(*gzip_, {}).finish());
  std::vector<std::string> pieces;
  for (std::size_t first = 0; first < count; first += pieces.size()) {
    pieces.resize(std::min<std::size_t>(count - first, 4 * threads.size()));
    threads.run(pieces.size(),
                [&](std::size_t i) { pieces[i] = gzip_ ? gzip_blocks(make(first + i)) : make(first + i); });
    for (const std::string& piece : pieces) gzip_ ? send(piece) : encode(piece);
  }
}

void OutputFile::commit() {
  encode(pending_);
  if (gzip_) send(gzip_->finish());
  if (other_compressor_) send(other_compressor_->finish());
  if (!target_.empty()) publish_temporary();
}

void OutputFile::encode(std::string_view bytes) {
  if (gzip_)
    send(gzip_->compress(bytes));
  else if (other_compressor_)
    send(other_compressor_->write(bytes));
  else
    send(bytes);
}

void OutputFile::send(std::string_view bytes) { write_all(file_, bytes, name_); }

bool is_standard_output(const fs::path& path) {
  struct stat named {};
  struct stat output {};
  if (path == "-") return true;
  return path != "/dev/null" && stat(path.c_str(), &named) == 0 && fstat(STDOUT_FILENO, &output) == 0 &&
         named.st_dev == output.st_dev && named.st_ino == output.st_ino;
}

void require_writable(const fs::path& path) {
  if (!is_device_or_pipe(path)) {
    // A run's receipt may be written as a .tar, which OutputFile would otherwise refuse.
    const bool is_archive = lower_case(path.extension().native()) == ".tar";
    const OutputFile never_committed{path, is_archive ? OutputFile::Compress::never : OutputFile::Compress::by_name};
  } else if (access(path.c_str(), W_OK) != 0) {  // Opening and closing a pipe would end it for its reader.
    throw_file_error("write", path.native());
  }
}

}  // namespace seedjudge
