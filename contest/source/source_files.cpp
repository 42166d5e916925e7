#include "contest/source/source_files.hpp"

#include <fcntl.h>

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <boost/algorithm/string/replace.hpp>
#include <climits>

#include "arena/folder/contents.hpp"
#include "arena/folder/exclusions.hpp"
#include "arena/folder/solver_folder.hpp"
#include "arena/kept_files.hpp"
#include "common/error.hpp"
#include "common/files/temporary_folder.hpp"
#include "common/output_file.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text/unicode.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::contest {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view archive_name = "the archive";

/// Gathers files, and refuses what a source may not hold as soon as it comes.
class SourceGatherer {
 public:
  explicit SourceGatherer(std::int64_t most_bytes) : most_bytes_{most_bytes} {}

  void begin(const ArchiveMember& member) {
    using Kind = ArchiveMember::Kind;
    constexpr std::size_t most_members = 10 * max_source_files;
    current_ = nullptr;
    const std::vector<std::string> parts = parts_of(member.name);
    if (++members_ > most_members) throw too_many_files();
    if (member.kind == Kind::folder || std::ranges::any_of(parts, is_litter)) return;
    if (member.kind == Kind::link || member.kind == Kind::special)
      throw InputError{
          ErrorCode::unsupported,
          formatted("{} is a {}, and an entry may hold only plain files; leave it out, or put a copy there",
                    quote(member.name), member.kind == Kind::link ? "link" : "device or pipe")};
    std::string path;
    for (const std::string& part : parts) path += (path.empty() ? "" : "/") + part;
    if (files_.size() == max_source_files) throw too_many_files();
    const auto [place, is_new] = files_.try_emplace(path, SourceFile{.is_program = member.kind == Kind::program});
    if (!is_new || path.empty())
      throw InputError{ErrorCode::duplicate, formatted("{} stands twice in the archive", quote(member.name))};
    current_ = &place->second;
  }

  void take(std::string_view piece) {
    bytes_ += std::ssize(piece);
    if (current_ != nullptr) kept_bytes_ += std::ssize(piece);
    if (kept_bytes_ > most_bytes_ || bytes_ > largest_archive(most_bytes_)) throw too_many_bytes();
    if (current_ != nullptr) current_->bytes += piece;
  }

  SourceFiles finish() {
    for (const auto& [path, file] : files_)
      if (const auto below = files_.lower_bound(path + '/');
          below != files_.end() && below->first.starts_with(path + '/'))
        throw InputError{ErrorCode::duplicate, formatted("{} is both a file and a folder", quote(path))};
    for (int depth = 0; !files_.contains(folder::manifest_name); ++depth) enter_only_folder(depth);
    for (auto& [path, file] : files_) make_runnable(path, file);
    for (const auto& [path, file] : files_)
      if (path.size() > max_source_path_bytes)
        throw InputError{ErrorCode::bad_value,
                         formatted("the path {} is past the limit of {} bytes", quote(path), max_source_path_bytes)};
    return std::move(files_);
  }

  [[nodiscard]] InputError too_many_bytes() const {
    return {ErrorCode::too_large,
            formatted("the entry's files are past the limit of {} bytes; send only the source", most_bytes_)};
  }

 private:
  /// What tools add to a folder that is packed by hand.
  static bool is_litter(const std::string& name) {
    return name == ".git" || name == "__MACOSX" || name == "__pycache__" || name == ".DS_Store" ||
           name.starts_with("._");
  }

  /// Windows keeps no execute bit, and its line ends break a shell script.
  static void make_runnable(const std::string& path, SourceFile& file) {
    const bool names_interpreter = file.bytes.starts_with("#!");
    file.is_program |= names_interpreter;
    if ((names_interpreter || path.ends_with(".sh")) && file.bytes.find('\0') == std::string::npos)
      boost::replace_all(file.bytes, "\r\n", "\n");
  }

  [[nodiscard]] InputError no_manifest() const {
    const auto alike = std::ranges::find_if(files_, [](const auto& file) {
      return lower_case(file.first).find(folder::manifest_name) != std::string::npos;
    });
    return {ErrorCode::file_not_found, formatted("there is no solver.ini at the top of the entry's folder{}",
                                                 alike == files_.end() ? "" : ", but only " + quote(alike->first))};
  }

  static InputError too_many_files() {
    return {ErrorCode::limit_exceeded,
            formatted("the entry is past the limit of {} files; send only the source", max_source_files)};
  }

  static std::vector<std::string> parts_of(const std::string& name) {
    std::vector<std::string> parts = pieces_of(name, "/\\");
    std::erase(parts, ".");
    if (name.starts_with('/') || name.starts_with('\\') || std::ranges::count(parts, "..") > 0)
      throw InputError{ErrorCode::bad_value, formatted("the path {} leads out of the solver's folder", quote(name))};
    if (name.size() > PATH_MAX || !is_plain_text(name))
      throw InputError{ErrorCode::bad_value,
                       formatted("the path {} must be short UTF-8, without control characters", quote(name))};
    return parts;
  }

  void enter_only_folder(int depth) {
    constexpr int most_folders_around = 8;
    const std::string first = files_.empty() ? "" : files_.begin()->first;
    const std::string top = first.substr(0, first.find('/') + 1);
    if (top.empty() || depth == most_folders_around || !files_.rbegin()->first.starts_with(top)) throw no_manifest();
    for (auto& [path, file] : std::exchange(files_, {})) files_[path.substr(top.size())] = std::move(file);
  }

  std::int64_t most_bytes_;
  std::int64_t bytes_ = 0;
  std::int64_t kept_bytes_ = 0;
  std::size_t members_ = 0;
  SourceFiles files_;
  SourceFile* current_ = nullptr;
};

}  // namespace

SourceFiles unpack_source(std::string_view archive, std::int64_t most_bytes) {
  SourceGatherer gatherer{most_bytes};
  const auto most_unpacked = static_cast<std::size_t>(largest_archive(most_bytes));
  MappedBytes gunzipped;
  std::string decompressed;
  if (const Compression compression = compression_of(archive); compression == Compression::gzip) {
    gunzipped = gunzip(archive, most_unpacked, archive_name);
    archive = gunzipped.bytes();
  } else if (compression != Compression::none) {
    decompress(archive, archive_name, [&](std::string_view piece) {
      if (decompressed.size() + piece.size() > most_unpacked) throw gatherer.too_many_bytes();
      decompressed += piece;
    });
    archive = decompressed;
  }
  read_archive(
      archive, archive_name, [&](const ArchiveMember& member) { gatherer.begin(member); },
      [&](std::string_view piece) { gatherer.take(piece); });
  return gatherer.finish();
}

std::string pack_source(const SourceFiles& files) {
  ArchiveWriter writer;
  std::string archive;
  for (const auto& [path, file] : files) {
    writer.start_file("solver/" + path, file.bytes.size(), file.is_program);
    archive += writer.write(file.bytes);
  }
  return archive + writer.finish();
}

SourceFiles read_source(const fs::path& root, std::int64_t most_bytes, std::span<const fs::path> hidden) {
  using Kind = folder::Entry::Kind;
  if (std::error_code ignored; !is_directory(root, ignored))
    throw InputError{ErrorCode::not_a_folder, formatted("{} is not a folder", quote(root.native())), root.native()};
  const fs::path real = fs::canonical(root);
  const folder::Exclusions exclusions{real, hidden};
  SourceGatherer gatherer{most_bytes};
  try {
    for (const folder::Entry& entry :
         folder::list(real, root.native(), [&](const fs::path& path) { return !exclusions.covers(path); })) {
      if (entry.kind == Kind::folder || (entry.has_bytes() && is_secret(real / entry.path))) continue;
      gatherer.begin({entry.path, entry.kind == Kind::link      ? ArchiveMember::Kind::link
                                  : entry.kind == Kind::program ? ArchiveMember::Kind::program
                                                                : ArchiveMember::Kind::file});
      if (entry.has_bytes()) gatherer.take(map_file(real / entry.path).bytes());
    }
    return gatherer.finish();
  } catch (const InputError& error) {
    throw InputError{error, formatted("{}: {} (a file {} there can list what to leave out)", root.native(),
                                      error.what(), folder::ignore_file_name)};
  }
}

void write_source(const SourceFiles& files, const fs::path& root) {
  if (std::error_code ignored; exists(root, ignored) && !(is_directory(root) && is_empty(root)))
    throw InputError{ErrorCode::output_would_overwrite,
                     formatted("{} exists already; choose a new name", root.native()), root.native()};
  for (const auto& [path, file] : files) {
    make_folder((root / path).parent_path());
    write_all(open_to_write(root / path, O_CREAT | O_EXCL), file.bytes, (root / path).native());
    if (file.is_program) fs::permissions(root / path, fs::perms::owner_exec, fs::perm_options::add);
  }
}

Digest hash_of(const SourceFiles& files) {
  std::vector<folder::Entry> entries;
  for (const auto& [path, file] : files)
    entries.push_back({.path = path,
                       .kind = file.is_program ? folder::Entry::Kind::program : folder::Entry::Kind::file,
                       .digest = Sha256{}.add_text(file.bytes).finish()});
  return folder::hash_of(entries);
}

SolverManifest manifest_of(const SourceFiles& files, std::string_view challenge) {
  const SourceFile& manifest = files.at(folder::manifest_name);
  // The reader would unpack it, past the limits that the entry has been held to.
  if (compression_of(manifest.bytes) != Compression::none || is_tar(manifest.bytes))
    throw format_error(ErrorCode::wrong_format, folder::manifest_name, "it must be plain text");
  const TemporaryFolder scratch;
  write_source({{folder::manifest_name, manifest}}, scratch.path());
  try {
    return manifest_in(scratch.path(), challenge);
  } catch (const InputError& error) {
    throw InputError{error.code, boost::erase_all_copy(std::string{error.what()}, scratch.path().native() + '/'),
                     folder::manifest_name, error.line};
  }
}

}  // namespace seedjudge::contest
