#include "common/files/temporary_folder.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstdlib>

#include "common/files/descriptor.hpp"
#include "common/text/format.hpp"

namespace seedjudge {

TemporaryFolder::TemporaryFolder(const std::filesystem::path& parent) {
  std::string pattern = (parent / name_prefix).concat("XXXXXX");
  if (mkdtemp(pattern.data()) == nullptr) throw_file_error("make a folder in", parent.native());
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

namespace {

/// The sticky bit marks a folder that stays locked for as long as it is in use. Other temporary folders lack it.
constexpr mode_t self_cleaning_mode = S_IRWXU | S_ISVTX;

Descriptor open_folder(const std::filesystem::path& folder) {
  return Descriptor{open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC)};
}

bool is_self_cleaning_and_ours(const Descriptor& folder) {
  struct stat status {};
  return fstat(folder.number(), &status) == 0 && status.st_uid == geteuid() &&
         (status.st_mode & ALLPERMS) == self_cleaning_mode;
}

}  // namespace

SelfCleaningFolder::SelfCleaningFolder(const std::filesystem::path& parent) : folder_{parent} {
  lock_ = open_folder(path());
  if (lock_ && try_to_lock(lock_)) fchmod(lock_.number(), self_cleaning_mode);
}

void remove_abandoned_folders(const std::filesystem::path& parent) {
  std::error_code ignored;
  for (const std::filesystem::path& path : std::filesystem::directory_iterator{parent, ignored}) {
    if (!path.filename().native().starts_with(TemporaryFolder::name_prefix)) continue;
    if (const Descriptor folder = open_folder(path); is_self_cleaning_and_ours(folder) && try_to_lock(folder))
      remove_all(path, ignored);
  }
}

}  // namespace seedjudge
