#include "arena/folder/cache.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <fstream>

#include "arena/folder/contents.hpp"
#include "common/error.hpp"
#include "common/output_file.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::folder {
namespace {

namespace fs = std::filesystem;

/// What a full slot records of its files. It is written last, so a slot without one was left half filled.
struct Inventory {
  std::string digest;  ///< Of the files' names, sizes and times.
  std::uint64_t bytes = 0;

  static Inventory take(const fs::path& files) {
    constexpr std::uint64_t bytes_per_name = 4096;
    Inventory inventory;
    Sha256 hash;
    for (const Entry& entry : list(files, files.native())) {
      hash.add_text(entry.path.native()).add_number('\0').add_number(entry.bytes);
      if (entry.has_bytes()) hash.add_number(entry.written.tv_sec).add_number(entry.written.tv_nsec);
      inventory.bytes += entry.bytes + bytes_per_name;
    }
    inventory.digest = hash.finish().hex();
    return inventory;
  }

  static Inventory recorded_in(const fs::path& slot) {
    Inventory inventory;
    std::ifstream{slot / "inventory"} >> inventory.digest >> inventory.bytes;
    return inventory;
  }
};

Descriptor locked(const fs::path& file) {
  Descriptor lock = open_to_write(file, O_CREAT);
  wait_for_lock(lock, Lock::exclusive);
  return lock;
}

bool is_intact(const fs::path& slot) {
  try {
    const std::string recorded = Inventory::recorded_in(slot).digest;
    return !recorded.empty() && recorded == Inventory::take(slot / "files").digest;
  } catch (const InputError&) {
    return false;
  }
}

void empty_slot(const fs::path& slot) {
  std::error_code ignored;
  fs::remove(slot / "inventory", ignored);
  fs::remove_all(slot / "files", ignored);
}

void make_room(const fs::path& cache) {
  const Descriptor lock = locked(cache / "lock");
  std::error_code ignored;
  std::vector<std::pair<fs::file_time_type, fs::path>> slots;
  for (const fs::directory_entry& entry : fs::directory_iterator{cache, ignored}) {
    if (is_directory(entry.symlink_status(ignored)))
      slots.emplace_back(fs::last_write_time(entry.path() / "lease", ignored), entry);
    else if (!entry.exists(ignored))
      fs::remove(entry, ignored);  // A link to a slot that has gone.
  }
  std::ranges::sort(slots, std::greater{});
  std::uint64_t bytes = 0;
  std::size_t kept = 0;
  for (const auto& [last_use, slot] : slots) {
    const Inventory inventory = Inventory::recorded_in(slot);
    const bool fits = kept < max_cache_slots && bytes + inventory.bytes <= max_cache_bytes;
    if ((fits && !inventory.digest.empty()) || !try_to_lock(open_to_write(slot / "lease", O_CREAT))) {
      bytes += inventory.bytes;
      ++kept;
    } else {
      empty_slot(slot);
      fs::remove_all(slot, ignored);
    }
  }
}

}  // namespace

fs::path cache_folder() {
  const fs::path chosen = environment_variable("XDG_CACHE_HOME");
  const fs::path cache =
      (chosen.is_absolute() ? chosen : environment_variable("HOME") / fs::path{".cache"}) / "seedjudge/solvers";
  std::error_code failure;
  if (cache.is_absolute()) fs::create_directories(cache, failure);
  if (cache.is_absolute() && !failure) fs::permissions(cache, fs::perms::owner_all, failure);
  if (cache.is_relative() || failure)
    throw MachineError{ErrorCode::file_error,
                       formatted("cannot keep built solvers in {}: {}; set XDG_CACHE_HOME to a folder of yours",
                                 cache.native(), failure ? failure.message() : "HOME is not set")};
  return fs::canonical(cache);
}

CacheSlot::CacheSlot(const Digest& key) : path_{cache_folder() / key.hex()} {
  const Descriptor lock = locked(path_.parent_path() / "lock");
  make_folder(path_);
  lease_ = open_to_write(path_ / "lease", O_CREAT);
  // If another command holds the slot, that one has checked it or is filling it.
  if (try_to_lock(lease_) && !is_intact(path_)) empty_slot(path_);
  wait_for_lock(lease_, Lock::shared);
  futimens(lease_.number(), nullptr);
}

void CacheSlot::fill_once(const std::function<void()>& fill) const {
  const Descriptor turn = locked(path_ / "filling");
  if (!Inventory::recorded_in(path_).digest.empty()) return;
  empty_slot(path_);
  make_folder(files());
  try {
    fill();
    const Inventory inventory = Inventory::take(files());
    write_file(path_ / "inventory", formatted("{} {}\n", inventory.digest, inventory.bytes));
  } catch (...) {
    empty_slot(path_);
    make_room(path_.parent_path());
    throw;
  }
  make_room(path_.parent_path());
}

}  // namespace seedjudge::folder
