#include "arena/folder/exclusions.hpp"

#include <fcntl.h>
#include <fnmatch.h>

#include <algorithm>
#include <array>

#include "arena/kept_files.hpp"
#include "arena/sandbox/needs/needs.hpp"
#include "common/error.hpp"
#include "common/files/descriptor.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"
#include "common/text_reader.hpp"

namespace seedjudge::folder {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_ignore_bytes = 1 << 20;
constexpr std::size_t max_patterns = 200;

/// What version control, editors, checkers and Slurm leave about, and change while a run lasts.
constexpr std::array litter{ignore_file_name, ".git",        ".hg",         ".*.sw[op]",   "*~",          ".#*", "#*#",
                            ".DS_Store",      ".mypy_cache", ".ruff_cache", "slurm-*.out", ".seedjudge-*"};

bool fits(const std::string& pattern, const fs::path& path) { return fnmatch(pattern.c_str(), path.c_str(), 0) == 0; }

bool is_there(const fs::path& path) {
  std::error_code ignored;
  return exists(symlink_status(path, ignored));
}

bool mentions(const fs::path& manifest, std::string_view key) {
  constexpr std::size_t enough_bytes = 1 << 16;
  std::string start = sandbox::start_of(manifest, enough_bytes);
  std::erase(start, '\0');  // As in UTF-16.
  return lower_case(start).find(key) != std::string::npos;
}

/// Another program's settings may have the same name, but they name no challenge.
bool is_solver_folder(const fs::path& folder) { return mentions(folder / manifest_name, "challenge"); }

bool is_challenge_folder(const fs::path& folder) {
  return mentions(folder / challenge_manifest_name, "verifier") && !is_there(folder / manifest_name);
}

fs::path ignore_file_of(const fs::path& root) {
  return root / (is_challenge_folder(root) ? challenge_ignore_file_name : ignore_file_name);
}

/// The solver and challenge folders around the file that do not leave it out, from the nearest on.
std::vector<fs::path> owners_of(const fs::path& file) {
  std::vector<fs::path> owners;
  for (fs::path root = file.parent_path(); root.has_relative_path(); root = root.parent_path()) {
    if (!is_solver_folder(root) && !is_challenge_folder(root)) continue;
    const Exclusions exclusions{root};
    fs::path path = file.lexically_relative(root);
    while (!path.empty() && !exclusions.covers(path)) path = path.parent_path();
    if (path.empty()) owners.push_back(root);
  }
  return owners;
}

/// The line of an ignore file that stands for this path. A line cannot hold a control character or end in a space.
std::string line_for(const fs::path& path) {
  std::string line = "./";
  for (const char letter : path.native()) {
    const bool is_special =
        std::string_view{"*?[\\"}.find(letter) != std::string_view::npos || (letter == '#' && line.ends_with(' '));
    line +=
        std::iscntrl(static_cast<unsigned char>(letter)) != 0 ? "?" : formatted("{}{}", is_special ? "\\" : "", letter);
  }

  if (line.ends_with(' ')) line += '/';
  return line;
}

}  // namespace

Exclusions::Exclusions(fs::path root, std::span<const fs::path> hidden)
    : root_{std::move(root)}, is_challenge_{is_challenge_folder(root_)} {
  std::error_code ignored;
  for (const fs::path& path : hidden)
    paths_.insert(
        (fs::weakly_canonical(fs::absolute(path, ignored), ignored) / "").parent_path().lexically_relative(root_));
  if (is_there(ignore_file_of(root_))) read_ignore_file();
}

void Exclusions::read_ignore_file() {
  const fs::path file = ignore_file_of(root_);
  if (!is_regular_file(symlink_status(file)))
    throw InputError{ErrorCode::not_a_file, formatted("{} is not a plain file", file.native())};
  TextReader text{file, '#'};
  if (text.bytes_left() > max_ignore_bytes)
    text.fail_file(ErrorCode::limit_exceeded, formatted("past the limit of {} bytes", max_ignore_bytes));
  while (text.next_filled_line()) {
    std::string_view line = text.rest_of_line();
    line = trim(line.substr(0, std::min(line.find(" #"), line.find("\t#"))));
    if (line.starts_with('!'))
      text.fail(ErrorCode::bad_syntax, "a line cannot bring a file back with '!'; write ./! for a name that starts so");
    if (line.ends_with('/')) line.remove_suffix(1);
    const bool at_any_depth = line.find('/') == std::string_view::npos;
    if (line.starts_with("./")) line.remove_prefix(1);
    if (line.starts_with('/')) line.remove_prefix(1);
    if (line.find_first_of("*?[\\") == std::string_view::npos)
      (at_any_depth ? names_ : paths_).emplace(line);
    else
      patterns_.push_back({std::string{line}, at_any_depth});
    if (patterns_.size() > max_patterns)
      text.fail(ErrorCode::limit_exceeded, formatted("past the limit of {} lines with wildcards", max_patterns));
  }
}

bool Exclusions::covers(const fs::path& path) const {
  if (path == (is_challenge_ ? challenge_manifest_name : manifest_name)) return false;
  if (is_challenge_ && (path == challenge_ignore_file_name || is_there(root_ / path / manifest_name))) return true;
  const fs::path name = path.filename();
  // Python writes these as it runs, but for those of installed packages, without which it would start slowly.
  if (name == "__pycache__" && !is_in_virtual_environment(path)) return true;
  std::error_code ignored;
  return paths_.contains(path) || names_.contains(name) ||
         std::ranges::any_of(litter, [&](const char* one) { return fits(one, name); }) ||
         std::ranges::any_of(patterns_,
                             [&](const Pattern& one) { return fits(one.text, one.at_any_depth ? name : path); }) ||
         (is_directory(symlink_status(root_ / path, ignored)) && is_kept_by_the_judge(root_ / path));
}

bool Exclusions::is_in_virtual_environment(const fs::path& path) const {
  return is_there(root_ / *path.begin() / "pyvenv.cfg");
}

std::optional<fs::path> solver_that_owns(const fs::path& file) {
  const std::vector<fs::path> owners = owners_of(file);
  return owners.empty() ? std::nullopt : std::optional{owners.front()};
}

std::vector<std::string> note_output(const fs::path& file) {
  std::vector<std::string> notices;
  for (const fs::path& root : owners_of(file)) {
    const fs::path list = ignore_file_of(root);
    const std::string listed = sandbox::start_of(list, max_ignore_bytes);
    if (listed.find('\0') != std::string::npos)
      throw InputError{ErrorCode::bad_encoding,
                       formatted("cannot add an output to {}; save that file as UTF-8", list.native())};
    const char* before = listed.empty()           ? "# What the folder's hash leaves out. seedjudge adds its outputs.\n"
                         : listed.ends_with('\n') ? ""
                                                  : "\n";
    write_all(open_to_write(list, O_CREAT | O_APPEND | O_NOFOLLOW),
              formatted("{}{}\n", before, line_for(file.lexically_relative(root))), list.native());
    notices.push_back(formatted("added {} to {}, so it is no part of that {}",
                                printable(file.lexically_relative(root).native()),
                                printable(list.lexically_proximate(fs::current_path()).native()),
                                is_challenge_folder(root) ? "challenge" : "solver"));
  }
  return notices;
}

std::vector<std::string> note_redirected_streams() {
  std::vector<std::string> notices;
  for (const char* stream : {"/proc/self/fd/1", "/proc/self/fd/2"}) {
    std::error_code none;
    if (const fs::path file = fs::canonical(stream, none); is_regular_file(file, none))
      std::ranges::move(note_output(file), std::back_inserter(notices));
  }
  return notices;
}

}  // namespace seedjudge::folder
