#include "runs/store/writer.hpp"

#include <fcntl.h>

#include <algorithm>

#include "common/files/descriptor.hpp"
#include "common/files/file_name.hpp"
#include "common/output_file.hpp"
#include "common/text/format.hpp"
#include "runs/store/format.hpp"

namespace seedjudge::runs {

namespace fs = std::filesystem;

bool holds_run(const fs::path& folder) {
  std::error_code ignored;
  if (!fs::exists(folder, ignored)) return false;
  if (!fs::is_directory(folder))
    throw InputError{ErrorCode::not_a_folder, formatted("{} is not a folder", folder.native())};
  const auto is_visible = [](const fs::directory_entry& entry) {
    const std::string name = entry.path().filename();
    return !name.starts_with('.') && name != "lost+found";
  };
  const bool in_use = std::any_of(fs::directory_iterator{folder, ignored}, {}, is_visible);
  if (fs::exists(folder / job_file, ignored)) return true;
  if (in_use)
    throw InputError{ErrorCode::output_would_overwrite,
                     formatted("{} holds other files and no run; choose a new or empty folder", folder.native())};
  return false;
}

void claim_folder(const fs::path& folder, const Job& job) {
  const std::string json = job_json(job);
  if (!holds_run(folder)) {
    const FolderLock lock{folder, "job"};
    if (!holds_run(folder)) write_file(folder / job_file, json);
  }
  if (const auto differs = difference(read_job(folder), job))
    throw InputError{ErrorCode::different_job,
                     formatted("{} holds another job: {}; choose another folder", folder.native(), *differs)};
}

KeptFile describe_file(const fs::path& source, std::string_view tag) {
  constexpr std::size_t longest_extensions = 24;
  if (source == "-")
    throw InputError{ErrorCode::not_a_file,
                     "a run keeps a copy of its input, which must be a plain file and not standard input"};
  if (!fs::is_regular_file(source))
    throw InputError{ErrorCode::not_a_file,
                     formatted("a run keeps a copy of {}, which must be a plain file", source.native())};
  Sha256 contents;
  Extent{source, 0, fs::file_size(source)}.read([&](std::string_view piece) { contents.add_text(piece); });
  const Digest hash = contents.finish();
  // Keep the extensions, because a challenge may recognise formats by them.
  std::string extensions = lower_case(source.extension().native());
  if (compression_named(source) != Compression::none)
    extensions.insert(0, lower_case(source.stem().extension().native()));
  std::erase_if(extensions, [](unsigned char letter) { return letter != '.' && std::isalnum(letter) == 0; });
  return {formatted("{}{}{}{}", input_folder, hash.hex().substr(0, 16), tag, extensions.substr(0, longest_extensions)),
          hash};
}

void keep_file(const fs::path& folder, const KeptFile& file, const fs::path& source) {
  const fs::path copy = folder / file.name;
  if (fs::exists(copy) && describe_file(copy).hash == file.hash) return;
  write_copy(copy, [&](const ByteSink& sink) { Extent{source, 0, fs::file_size(source)}.read(sink); });
  if (describe_file(copy).hash != file.hash)
    throw InputError{ErrorCode::file_changed, formatted("{} changed while it was read", source.native())};
}

void write_copy(const fs::path& copy, const std::function<void(const ByteSink&)>& read) {
  make_folder(copy.parent_path());
  OutputFile output{copy, OutputFile::Compress::never};
  read([&](std::string_view piece) { output.write(piece); });
  output.commit();
}

FolderLock::FolderLock(const fs::path& folder, const std::string& name, const std::function<void()>& before_waiting) {
  make_folder(folder / ".locks");
  file_ = open_to_write(folder / ".locks" / name, O_CREAT);
  if (try_to_lock(file_)) return;
  before_waiting();
  wait_for_lock(file_, Lock::exclusive);
}

void write_manifest(const fs::path& folder, const Manifest& manifest) {
  write_file(folder / manifest_file, manifest_json(manifest));
}

}  // namespace seedjudge::runs
