#include "arena/output_guard.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <array>

#include "arena/folder/exclusions.hpp"
#include "arena/kept_files.hpp"
#include "arena/sandbox/needs/needs.hpp"
#include "arena/sandbox/needs/shell_syntax.hpp"
#include "common/error.hpp"
#include "common/files/input_file.hpp"
#include "common/output_file.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge {
namespace {

namespace fs = std::filesystem;

fs::path destination_of(fs::path name) {
  constexpr int most_links = 40;
  std::error_code ignored;
  // An output follows even a link that leads to no file yet.
  for (int links = 0; links < most_links && is_symlink(name, ignored) && !exists(name, ignored); ++links)
    name = name.parent_path() / read_symlink(name, ignored);
  const fs::path real = fs::weakly_canonical(fs::absolute(name, ignored), ignored);
  return real.has_filename() ? real : real.parent_path();
}

bool fits_any(const fs::path& name, std::string_view patterns) {
  return std::ranges::any_of(pieces_of(patterns, " "), [&](const std::string& pattern) {
    return fnmatch(pattern.c_str(), name.c_str(), 0) == 0;
  });
}

/// A folder that this program keeps. Users may put files of other names in it.
struct KeptFolder {
  const char* noun;
  bool (*is_one)(const fs::path& folder);
  const char* own_names;
};

bool has_contest_rules(const fs::path& folder) {
  std::error_code ignored;
  return exists(folder / "contest.ini", ignored);
}

constexpr std::array<KeptFolder, 3> kept_folders{
    {{"run", is_stored_run, "job.json receipt.json journals inputs .locks tree.txt [0-9].json [0-9]*[0-9].json"},
     {"attempt", is_attempt_folder, "attempt-key .locks input-[0-9]* [0-9]*-????????*-* rehearsal-*"},
     {"contest", has_contest_rules, "contest.ini contest.db* signing-key.pem uploads served-inputs"}}};

std::optional<std::string> part_of_kept_folder(const fs::path& target, const std::optional<fs::path>& to_be_filled) {
  if (target == to_be_filled) return "the folder of --out";
  for (fs::path entry = target; entry.has_relative_path(); entry = entry.parent_path())
    for (const auto& [noun, is_one, own_names] : kept_folders)
      if (const fs::path folder = entry.parent_path();
          fits_any(entry.filename(), own_names) && (folder == to_be_filled || is_one(folder)))
        return formatted("a file of the {} {}", noun, folder.lexically_proximate(fs::current_path()).native());
  return std::nullopt;
}

/// No solution, instance or table looks like any of these, so the file is none that an earlier output left.
std::optional<std::string> precious_contents(const fs::path& target, bool spares_archives) {
  constexpr std::size_t enough_bytes = 4096;
  constexpr std::size_t tar_magic_offset = 257;
  const std::string start = sandbox::start_of(target, enough_bytes);
  if (start.empty()) return std::nullopt;
  if (holds_key(target)) return "a key or certificate";
  if (holds_token(target)) return "a token";
  if (start.starts_with("SQLite format 3")) return "a database";
  if (start.starts_with("#!") || sandbox::is_code(target) ||
      fits_any(target.filename(), "*.sh *.c *.cc *.cpp *.h *.hpp *.cuh *.rs *.go *.java CMakeLists.txt"))
    return "a program";
  const bool is_archive = start.find("ustar", tar_magic_offset) == tar_magic_offset;
  if (spares_archives && (is_archive || fits_any(target.filename(), "*.tar.gz *.tar.bz2 *.tar.xz *.tar.zst *.tgz")))
    return "an archive";
  return std::nullopt;
}

bool belongs_to_solver(const fs::path& target, const std::string& command) {
  const std::vector<std::string> words = sandbox::shell_words(command);
  for (std::size_t i = 0; i < words.size(); ++i)
    if ((i == 0 || words[i - 1] != ">") && is_same_file(words[i].substr(words[i].find('=') + 1), target)) return true;
  std::error_code ignored;
  return std::ranges::any_of(sandbox::needs_of(command), [&](const fs::path& need) {
    return is_same_file(need, target) ||
           (exists(need / "__init__.py", ignored) && sandbox::is_within(target, destination_of(need)));
  });
}

std::optional<std::string> what_would_be_lost(const fs::path& output, const FilesInUse& in_use) {
  const fs::path target = destination_of(output);
  const std::optional<fs::path> folder = in_use.folder ? std::optional{destination_of(*in_use.folder)} : std::nullopt;
  if (auto part = part_of_kept_folder(target, folder)) return part;
  if (std::error_code ignored; !is_regular_file(output, ignored)) return std::nullopt;
  for (const fs::path& input : in_use.inputs)
    if (is_same_file(input == "-" ? "/dev/stdin" : input, output)) return "an input";
  for (const std::string& command : in_use.commands)
    if (belongs_to_solver(target, command)) return "a file of the solver";
  if (const auto solver = folder::solver_that_owns(target))
    return formatted("a file of the {} in {}", exists(*solver / folder::manifest_name) ? "solver" : "challenge",
                     solver->lexically_proximate(fs::current_path()).native());
  // The working folder is where outputs go, so sharing it says nothing of them.
  for (const fs::path& shared : in_use.shared)
    if (const fs::path real = destination_of(shared);
        sandbox::is_within(target, real) && !sandbox::is_within(fs::current_path(), real))
      return formatted("a file that --share {} gives to the solver", shared.native());
  return precious_contents(target, !in_use.checks_archive_itself);
}

}  // namespace

std::vector<std::string> guard_output(const fs::path& output, const FilesInUse& in_use) {
  if (output == "-" || output.empty()) return {};
  if (const auto loss = what_would_be_lost(output, in_use))
    throw InputError{ErrorCode::output_would_overwrite,
                     formatted("the output {} would overwrite {}; choose another name", output.native(), *loss)};
  if (std::error_code ignored; exists(output, ignored)) return {};
  return folder::note_output(destination_of(output));
}

bool is_same_file(const fs::path& one, const fs::path& other) {
  std::error_code missing;
  return equivalent(one, other, missing) ||
         (!destination_of(one).empty() && destination_of(one) == destination_of(other));
}

void check_files(std::span<const std::filesystem::path> inputs, const std::optional<std::filesystem::path>& output) {
  if (std::ranges::count(inputs, std::filesystem::path{"-"}) > 1)
    throw InputError{ErrorCode::conflicting_options, "only one file can come from standard input"};
  for (const std::filesystem::path& input : inputs) require_readable(input);
  if (!output) return;
  guard_output(*output, {.inputs = {inputs.begin(), inputs.end()}});
  require_writable(*output);
}

}  // namespace seedjudge
