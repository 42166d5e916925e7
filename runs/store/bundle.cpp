#include "runs/store/bundle.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <optional>
#include <set>
#include <vector>

#include "common/files/descriptor.hpp"
#include "common/text/format.hpp"
#include "runs/store/format.hpp"
#include "runs/store/tar.hpp"

namespace seedjudge::runs {
namespace {

namespace fs = std::filesystem;

/// seedjudge writes no other names, and they might not be safe to print.
bool is_plain_name(const fs::path& name) {
  const auto plain = [](unsigned char letter) { return letter > ' ' && letter < 0x7f; };
  return !name.filename().native().starts_with('.') && std::ranges::all_of(name.native(), plain);
}

Bundle list_folder(const fs::path& folder) {
  Bundle bundle;
  std::error_code failure;
  // Others may be writing. Listing in this order means that a manifest is seen only with all its records, and a record
  // only with its solution.
  for (const std::string_view part : {std::string_view{}, journal_folder, input_folder}) {
    for (const auto& entry : fs::directory_iterator{folder / part, failure}) {
      const std::string name = formatted("{}{}", part, entry.path().filename().native());
      if (entry.is_regular_file(failure) && is_plain_name(name)) bundle[name] = {entry.path()};
    }
    if (failure == std::errc::permission_denied)
      throw InputError{ErrorCode::file_error,
                       formatted("cannot read {}: {}", (folder / part).native(), failure.message())};
  }
  for (auto& [name, extent] : bundle) extent.bytes = fs::file_size(extent.file);
  return bundle;
}

/// The folder within the archive that holds the run, if there is one. Runs nested inside that run are ignored.
std::optional<fs::path> run_folder_in(const fs::path& archive, const std::vector<TarMember>& members) {
  std::set<fs::path> folders;
  for (const TarMember& member : members)
    if (member.name.filename() == job_file) folders.insert(member.name.parent_path());
  if (folders.empty()) return std::nullopt;
  // A folder's contents sort directly after it, so all are nested in the first if the last is.
  const fs::path& first = *folders.begin();
  const fs::path& last = *folders.rbegin();
  if (std::mismatch(first.begin(), first.end(), last.begin(), last.end()).first != first.end())
    throw InputError{ErrorCode::not_a_run,
                     formatted("{} holds several runs, such as {} and {}; extract it and name them", archive.native(),
                               quote(first.native()), quote(last.native()))};
  return first;
}

Bundle list_archive(const fs::path& archive) {
  const std::vector<TarMember> members = files_in_tar(archive);
  const auto folder = run_folder_in(archive, members);
  Bundle bundle;
  if (!folder) return bundle;
  for (const auto& [path, extent] : members) {
    const fs::path name = folder->empty() ? path : path.lexically_relative(*folder);
    if (is_plain_name(name)) bundle[name] = extent;
  }
  return bundle;
}

}  // namespace

void Extent::read(const ByteSink& sink) const {
  constexpr std::uint64_t piece_bytes = 1 << 20;
  const Descriptor source{open(file.c_str(), O_RDONLY | O_CLOEXEC)};
  if (!source) throw_file_error("read", file.native());
  std::string piece(std::min(bytes, piece_bytes), '\0');
  for (std::uint64_t done = 0; done < bytes;) {
    const ssize_t count =
        pread(source.number(), piece.data(), std::min(bytes - done, piece_bytes), static_cast<off_t>(offset + done));
    if (count < 0) throw_file_error("read", file.native());
    if (count == 0) throw FormatError{ErrorCode::damaged_archive, formatted("{} is cut short", file.native())};
    sink({piece.data(), static_cast<std::size_t>(count)});
    done += count;
  }
}

std::string Extent::read() const {
  std::string all;
  read([&](std::string_view piece) { all += piece; });
  return all;
}

void Extent::read_lines(std::size_t longest, const std::function<void(std::string_view, std::uint64_t)>& visit) const {
  std::string line;
  std::uint64_t start = 0;
  std::uint64_t position = 0;
  read([&](std::string_view piece) {
    while (!piece.empty()) {
      const std::size_t taken = std::min(piece.find('\n'), piece.size() - 1) + 1;
      line += piece.substr(0, std::min(taken, longest + 1 - line.size()));
      position += taken;
      if (piece[taken - 1] == '\n') {
        visit(line, std::exchange(start, position));
        line.clear();
      }
      piece.remove_prefix(taken);
    }
  });
}

Bundle open_bundle(const fs::path& path) {
  if (access(path.c_str(), R_OK) != 0) throw_file_error("read", path.native());
  if (fs::is_directory(path)) return list_folder(path);
  if (!fs::is_regular_file(path))
    throw InputError{ErrorCode::not_a_file, formatted("{} is neither a folder nor a plain file", path.native())};
  return list_archive(path);
}

}  // namespace seedjudge::runs
