#include "arena/folder/contents.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "arena/sandbox/needs/needs.hpp"
#include "common/error.hpp"
#include "common/files/descriptor.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::folder {
namespace {

namespace fs = std::filesystem;

class Lister {
 public:
  Lister(const fs::path& root, std::string_view name, const Filter& keeps) : root_{root}, name_{name}, keeps_{keeps} {}

  void add_all_in(const fs::path& folder, int depth) {
    if (depth > max_depth) refuse(formatted("{} levels", max_depth));
    std::error_code failure;
    for (fs::directory_iterator found{root_ / folder, failure}; found != fs::end(found); found.increment(failure)) {
      const fs::path path = folder / found->path().filename();
      if (!keeps_ || keeps_(path)) add(path, depth);
    }
    errno = failure.value();
    if (failure) throw_file_error("read", printable((name_ / folder).native()));
  }

  std::vector<Entry> entries;

 private:
  void add(const fs::path& path, int depth) {
    struct stat status {};
    if (lstat((root_ / path).c_str(), &status) != 0) throw_file_error("read", printable((name_ / path).native()));
    Entry entry{.path = path, .inode = status.st_ino, .written = status.st_mtim, .changed = status.st_ctim};
    if (S_ISREG(status.st_mode)) {
      entry.kind = (status.st_mode & S_IXUSR) != 0 ? Entry::Kind::program : Entry::Kind::file;
      entry.bytes = status.st_size;
    } else if (S_ISLNK(status.st_mode)) {
      entry.kind = Entry::Kind::link;
      entry.target = target_of(path);
    } else if (!S_ISDIR(status.st_mode)) {
      return;
    }
    if (entry.bytes > max_bytes - bytes_) refuse(formatted("{} GiB", max_bytes >> 30));
    if (entries.size() == max_entries) refuse(formatted("{} files", max_entries));
    bytes_ += entry.bytes;
    entries.push_back(std::move(entry));
    if (S_ISDIR(status.st_mode)) add_all_in(path, depth + 1);
  }

  [[nodiscard]] std::string target_of(const fs::path& link) const {
    std::error_code gone;
    const fs::path target = fs::read_symlink(root_ / link, gone);
    if (!sandbox::is_within(target.lexically_normal(), root_)) return target;
    return target.lexically_normal().lexically_relative((root_ / link).parent_path());
  }

  [[noreturn]] void refuse(std::string_view limit) const {
    throw InputError{ErrorCode::limit_exceeded,
                     formatted("{} is past the limit of {} for a solver folder", name_.native(), limit)};
  }

  const fs::path& root_;
  fs::path name_;
  const Filter& keeps_;
  std::uint64_t bytes_ = 0;
};

Digest read_through(const fs::path& file, const std::function<void(std::string_view)>& take) {
  const Descriptor opened{open(file.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC)};
  if (!opened) throw_file_error("read", printable(file.native()));
  Sha256 hash;
  std::array<char, 1 << 16> piece;
  while (const ssize_t count = TEMP_FAILURE_RETRY(read(opened.number(), piece.data(), piece.size()))) {
    if (count < 0) throw_file_error("read", printable(file.native()));
    const std::string_view bytes{piece.data(), static_cast<std::size_t>(count)};
    hash.add_text(bytes);
    take(bytes);
  }
  return hash.finish();
}

}  // namespace

std::vector<Entry> list(const fs::path& root, std::string_view name, const Filter& keeps) {
  Lister lister{root, name, keeps};
  lister.add_all_in({}, 0);
  std::ranges::sort(lister.entries, {}, [](const Entry& entry) { return std::string_view{entry.path.native()}; });
  return std::move(lister.entries);
}

Digest digest_of_file(const fs::path& file) {
  return read_through(file, [](std::string_view) {});
}

Digest hash_of(std::span<const Entry> entries) {
  Sha256 hash;
  const auto add_field = [&](std::string_view text) { hash.add_text(text).add_number('\0'); };
  add_field("seedjudge/folder/1");
  for (const Entry& entry : entries) {
    if (entry.kind == Entry::Kind::folder) continue;
    add_field(entry.path.native());
    add_field(entry.kind == Entry::Kind::link ? "link" : entry.kind == Entry::Kind::program ? "program" : "file");
    add_field(entry.has_bytes() ? entry.digest.hex() : entry.target);
  }
  return hash.finish();
}

Digest copy(const Entry& entry, const fs::path& from, const fs::path& to) {
  constexpr mode_t file_mode = 0644;
  constexpr mode_t program_mode = 0755;
  const fs::path made = to / entry.path;
  const std::string name = printable(made.native());
  if (!entry.has_bytes()) {
    const bool is_link = entry.kind == Entry::Kind::link;
    if ((is_link ? symlink(entry.target.c_str(), made.c_str()) : mkdir(made.c_str(), program_mode)) != 0)
      throw_file_error("make", name);
    return {};
  }
  const Descriptor file{open(made.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
                             entry.kind == Entry::Kind::program ? program_mode : file_mode)};
  if (!file) throw_file_error("write", name);
  const Digest digest = read_through(from / entry.path, [&](std::string_view bytes) { write_all(file, bytes, name); });
  futimens(file.number(), std::array{entry.written, entry.written}.data());
  return digest;
}

}  // namespace seedjudge::folder
