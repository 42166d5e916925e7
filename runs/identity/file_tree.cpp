#include "runs/identity/file_tree.hpp"

#include <unistd.h>

#include <algorithm>

#include "arena/kept_files.hpp"
#include "runs/store/field_hash.hpp"
#include "runs/store/writer.hpp"

namespace seedjudge::runs {
namespace {

namespace fs = std::filesystem;

constexpr std::uintmax_t most_bytes_read = 256 << 20;

fs::path without_links(const fs::path& path) {
  std::error_code ignored;
  return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
}

bool is_left_out(const fs::directory_entry& entry) {
  std::error_code ignored;
  const std::string name = entry.path().filename();
  if (!entry.is_directory(ignored)) return name.starts_with("slurm-") && name.ends_with(".out");
  // A run that is being started has its locks before its job.
  return name == ".git" || name == "__pycache__" || exists(entry.path() / ".locks", ignored) ||
         is_stored_run(entry.path());
}

}  // namespace

FileTree::FileTree(const fs::path& root, std::span<const fs::path> hidden)
    : root_{without_links(root)}, hidden_{without_links("/proc/self/fd/1"), without_links("/proc/self/fd/2")} {
  for (const fs::path& path : hidden) hidden_.push_back((without_links(path) / "").parent_path());
  files_ = listed();
  digest_ = digest_of(files_);
}

std::vector<FileTree::File> FileTree::listed() const {
  std::vector<File> files;
  std::error_code ignored;
  const auto add = [&](const fs::directory_entry& entry) {
    if (entry.is_regular_file(ignored) && access(entry.path().c_str(), R_OK) == 0)
      files.push_back({entry.path(), entry.file_size(ignored), entry.last_write_time(ignored)});
    else if (entry.is_symlink(ignored))
      files.push_back({entry.path()});
  };
  add(fs::directory_entry{root_, ignored});
  for (fs::recursive_directory_iterator entry{root_, fs::directory_options::skip_permission_denied, ignored};
       entry != fs::recursive_directory_iterator{}; entry.increment(ignored)) {
    if (std::ranges::count(hidden_, entry->path()) > 0 || is_left_out(*entry))
      entry.disable_recursion_pending();
    else
      add(*entry);
  }
  std::ranges::sort(files, {}, &File::path);
  return files;
}

Digest FileTree::digest_of(std::span<const File> files) const {
  std::uintmax_t bytes = 0;
  for (const File& file : files) bytes += file.bytes;
  Sha256 all;
  for (const File& file : files) {
    std::error_code no_link;
    const bool is_read = bytes <= most_bytes_read && file.bytes > 0;
    all.add_array(FieldHash::of("seedjudge/file/1", file.path.lexically_relative(root_).native(), file.bytes,
                                fs::read_symlink(file.path, no_link).native(),
                                is_read ? describe_file(file.path).hash : Digest{},
                                bytes <= most_bytes_read ? 0 : file.written.time_since_epoch().count())
                      .bytes);
  }
  return all.finish();
}

std::optional<fs::path> FileTree::changed_file() const {
  const std::vector<File> now = listed();
  if (now == files_ || digest_of(now) == digest_) return std::nullopt;
  const auto [before, after] = std::ranges::mismatch(files_, now);
  if (before == files_.end()) return after->path;
  return after == now.end() ? before->path : std::min(before->path, after->path);
}

}  // namespace seedjudge::runs
