#include "arena/folder/source.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <fstream>

#include "arena/folder/exclusions.hpp"
#include "arena/kept_files.hpp"
#include "common/error.hpp"
#include "common/output_file.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::folder {
namespace {

namespace fs = std::filesystem;

/// A slot's index is an array of these.
struct IndexRecord {
  Digest stamp;
  Digest digest;
};

constexpr const char* index_name = "index";
constexpr const char* plain_copy_mark = "plain";

bool is_unchanged_copy(const fs::path& file, const Entry& entry) {
  struct stat status {};
  return lstat(file.c_str(), &status) == 0 && static_cast<std::uint64_t>(status.st_size) == entry.bytes &&
         status.st_mtim.tv_sec == entry.written.tv_sec && status.st_mtim.tv_nsec == entry.written.tv_nsec;
}

}  // namespace

Source::Source(const fs::path& folder, std::vector<fs::path> hidden) : root_{fs::canonical(folder)} {
  const fs::path cache = cache_folder();
  last_slot_ = cache / ("last-" + Sha256{}.add_text(root_.native()).finish().hex());
  std::error_code none;
  if (const fs::path slot = fs::canonical(last_slot_, none); !none) {
    std::ifstream index{slot / index_name, std::ios::binary};
    for (IndexRecord record; index.read(reinterpret_cast<char*>(&record), sizeof record);)
      known_[record.stamp.bytes] = record.digest;
    if (exists(slot / plain_copy_mark, none)) last_copy_ = slot / "files";
  }

  hidden.push_back(cache.parent_path());
  const Exclusions exclusions{root_, hidden};
  for (Entry& entry : list(root_, folder.native(), [&](const fs::path& path) { return !exclusions.covers(path); })) {
    if (entry.has_bytes()) {
      const auto known = known_.find(stamp_of(entry));
      if (known == known_.end() && is_secret(root_ / entry.path)) continue;
      entry.digest = known == known_.end() ? digest_of_file(root_ / entry.path) : known->second;
    }
    entries_.push_back(std::move(entry));
  }
  hash_ = hash_of(entries_);
}

Source::Bytes Source::stamp_of(const Entry& entry) const {
  Sha256 hash;
  hash.add_text(root_.native()).add_number('\0').add_text(entry.path.native());
  hash.add_number(entry.inode).add_number(entry.bytes);
  for (const timespec& time : {entry.written, entry.changed}) hash.add_number(time.tv_sec).add_number(time.tv_nsec);
  return hash.finish().bytes;
}

void Source::copy_checked(const Entry& entry, const fs::path& target) const {
  if (copy(entry, root_, target) != entry.digest)
    throw InputError{ErrorCode::file_changed, formatted("{} changed while it was read; run the command again",
                                                        printable((root_ / entry.path).native()))};
}

void Source::copy_to(const fs::path& target) const {
  for (const Entry& entry : entries_) copy_checked(entry, target);
}

void Source::share_to(const fs::path& target) const {
  for (const Entry& entry : entries_) {
    const fs::path earlier = last_copy_ / entry.path;
    const bool is_shared = entry.has_bytes() && !last_copy_.empty() && known_.contains(stamp_of(entry)) &&
                           is_unchanged_copy(earlier, entry) &&
                           link(earlier.c_str(), (target / entry.path).c_str()) == 0;
    if (!is_shared) copy_checked(entry, target);
  }
}

void Source::remember_in(const CacheSlot& slot, bool is_plain_copy) const {
  // A file system's clock ticks slowly, so a file that has just changed could change again and keep its stamp.
  constexpr std::time_t seconds_to_settle = 2;
  std::vector<IndexRecord> records;
  for (const Entry& entry : entries_)
    if (entry.has_bytes() && entry.changed.tv_sec + seconds_to_settle < listed_at_)
      records.push_back({{stamp_of(entry)}, entry.digest});
  const bool is_known = std::ranges::all_of(records, [&](const auto& one) { return known_.contains(one.stamp.bytes); });
  std::error_code ignored;
  if (is_known && fs::read_symlink(last_slot_, ignored) == slot.path().filename()) return;

  write_file(slot.path() / index_name,
             {reinterpret_cast<const char*>(records.data()), records.size() * sizeof(IndexRecord)});
  if (is_plain_copy) write_file(slot.path() / plain_copy_mark, "");
  // Another command may do the same just now, and either link will do.
  fs::remove(last_slot_, ignored);
  fs::create_symlink(slot.path().filename(), last_slot_, ignored);
}

}  // namespace seedjudge::folder
