#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace seedjudge {

/// What a command uses, and so must not write over.
struct FilesInUse {
  std::vector<std::filesystem::path> inputs;
  std::vector<std::string> commands;            ///< External solvers.
  std::vector<std::filesystem::path> shared;    ///< With those solvers.
  std::optional<std::filesystem::path> folder;  ///< The one that it fills, which need not be there yet.
  bool checks_archive_itself = false;           ///< It may write the archive of one run a second time.
};

/// Throws InputError if writing `output` would replace a file in use, or what no output may replace: a key, a token, a
/// program, an archive, or a file that belongs to a run, a contest or a solver folder. A new output within a solver
/// folder is noted there, so that it never becomes a part of the solver. The sentences that it returns tell the user
/// so.
std::vector<std::string> guard_output(const std::filesystem::path& output, const FilesInUse& in_use = {});

/// Whether two names lead to one file, be it there or not.
bool is_same_file(const std::filesystem::path& one, const std::filesystem::path& other);

/// Finds out before the work what would otherwise fail after it: an input that cannot be read, standard input named
/// twice, an output that cannot be written or that `guard_output` refuses.
void check_files(std::span<const std::filesystem::path> inputs, const std::optional<std::filesystem::path>& output);

}  // namespace seedjudge
