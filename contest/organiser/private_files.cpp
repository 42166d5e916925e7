#include "contest/organiser/private_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include "common/files/descriptor.hpp"
#include "common/files/input_file.hpp"
#include "runs/store/writer.hpp"

namespace seedjudge::contest {

void make_private_file(const std::filesystem::path& file) {
  if (!exists(file) && !Descriptor{open(file.c_str(), O_CREAT | O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR)})
    throw_file_error("write", file.native());
}

void make_private_folder(const std::filesystem::path& folder) {
  if (is_directory(folder)) return;
  make_folder(folder);
  permissions(folder, std::filesystem::perms::owner_all);
}

void copy_to_disk(const std::filesystem::path& from, const std::filesystem::path& to) {
  require_readable(from);
  runs::write_copy(to, [&](const runs::ByteSink& sink) { runs::Extent{from, 0, file_size(from)}.read(sink); });
}

}  // namespace seedjudge::contest
