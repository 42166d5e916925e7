#include "contest/organiser/backup.hpp"

#include "arena/output_guard.hpp"
#include "common/files/descriptor.hpp"
#include "common/files/temporary_folder.hpp"
#include "common/text/format.hpp"
#include "contest/organiser/organiser.hpp"
#include "contest/organiser/private_files.hpp"
#include "contest/rules/rules_file.hpp"
#include "contest/store/attempts.hpp"

namespace seedjudge::contest {
namespace {

namespace fs = std::filesystem;

/// Copies a file, or a folder with all that it holds. Links stay links.
void copy_all(const fs::path& from, const fs::path& to) {
  if (!fs::is_directory(from)) return copy_to_disk(from, to);
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator{from}) {
    const fs::path copy = to / entry.path().lexically_relative(from);
    if (entry.is_symlink() && !fs::is_symlink(copy)) {
      make_folder(copy.parent_path());
      fs::copy_symlink(entry, copy);
    } else if (!entry.is_symlink() && entry.is_regular_file()) {
      copy_to_disk(entry, copy);
      fs::permissions(copy, entry.status().permissions());
    }
  }
}

/// Copies what the contest file names within the contest's folder, and the server's own copies of all inputs.
void copy_inputs(const DataFolder& folder, const DataFolder& copy) {
  const fs::path root = fs::absolute(folder.root).lexically_normal();
  for (const fs::path& named : read_rules(folder.rules()).named_files)
    if (const fs::path within = named.lexically_relative(root); *within.begin() != "..")
      copy_all(named, copy.root / within);
  if (fs::exists(folder.inputs())) copy_all(folder.inputs(), copy.inputs());
}

/// A file is on the disk before the database names it, and is never changed, so the snapshot's files are all there.
std::int64_t copy_database_and_solutions(const DataFolder& folder, const DataFolder& copy) {
  Database{folder.database()}.run("VACUUM INTO ?", copy.database().string());
  Database snapshot{copy.database()};
  std::int64_t solutions = 0;
  for (Rows rows = snapshot.query(select_uploads); rows.next(); ++solutions)
    copy_to_disk(folder.uploads() / rows.text(0), copy.uploads() / rows.text(0));
  copy_all(folder.solutions(), copy.solutions());
  return solutions;
}

}  // namespace

std::int64_t back_up(const DataFolder& folder, const fs::path& destination) {
  const fs::path target = (fs::absolute(destination) / "").lexically_normal().parent_path();
  if (fs::exists(target))
    throw InputError{ErrorCode::output_would_overwrite,
                     formatted("{} exists already; choose a new name", destination.native())};
  guard_output(destination);
  make_folder(target.parent_path());
  const TemporaryFolder scratch{target.parent_path()};
  const DataFolder copy{scratch.path() / "contest"};
  make_private_folder(copy.root);

  copy_to_disk(folder.rules(), copy.rules());
  prepare_folder(copy);
  copy_to_disk(folder.signing_key(), copy.signing_key());
  copy_inputs(folder, copy);
  const std::int64_t solutions = copy_database_and_solutions(folder, copy);

  for (const fs::path& written : {copy.database(), copy.uploads(), copy.root}) sync_to_disk(written);
  if (std::rename(copy.root.c_str(), target.c_str()) != 0) throw_file_error("write", destination.native());
  sync_to_disk(target.parent_path());
  return solutions;
}

}  // namespace seedjudge::contest
