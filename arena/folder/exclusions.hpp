#pragma once

#include <filesystem>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

// What lies in a solver folder and is no part of the solver, so that the solver does not see it and it is not hashed.
// The same goes for a challenge folder, which also leaves out the solver folders within it.
namespace seedjudge::folder {

inline constexpr const char* manifest_name = "solver.ini";
inline constexpr const char* challenge_manifest_name = "challenge.ini";
/// It lists paths within the folder, one a line, which may have the shell's wildcards.
inline constexpr const char* ignore_file_name = ".solverignore";
inline constexpr const char* challenge_ignore_file_name = ".challengeignore";

class Exclusions {
 public:
  /// `root` has no links in it. `hidden` has the files and folders that this command keeps from solvers. Throws
  /// InputError if the ignore file is malformed.
  explicit Exclusions(std::filesystem::path root, std::span<const std::filesystem::path> hidden = {});

  /// Whether the path, which is relative, is hidden or listed, or is a stored run or the litter of a tool.
  [[nodiscard]] bool covers(const std::filesystem::path& path) const;

 private:
  struct Pattern {
    std::string text;
    bool at_any_depth;
  };

  void read_ignore_file();
  [[nodiscard]] bool is_in_virtual_environment(const std::filesystem::path& path) const;

  std::filesystem::path root_;
  bool is_challenge_;
  std::set<std::string> paths_;
  std::set<std::string> names_;  ///< These are left out at any depth.
  std::vector<Pattern> patterns_;
};

/// The solver or challenge folder of which this file is a part, if there is one. The path has no links in it.
std::optional<std::filesystem::path> solver_that_owns(const std::filesystem::path& file);

/// Lists the file in the ignore file of each such folder around it. An output may hold a seed or a solution, and
/// later commands could not tell it from the source. The path has no links in it. Returns a sentence for the user on
/// each file that it changed.
std::vector<std::string> note_output(const std::filesystem::path& file);
/// The same for standard output and error, as a report that the shell saves in the folder holds the seed.
std::vector<std::string> note_redirected_streams();

}  // namespace seedjudge::folder
