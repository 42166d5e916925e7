#include "arena/sandbox/needs/environments.hpp"

#include <algorithm>
#include <fstream>

#include "common/text/user_text.hpp"

namespace seedjudge::sandbox {

namespace fs = std::filesystem;

namespace {

bool is_one_of(const std::string& word, std::initializer_list<std::string_view> names) {
  return std::ranges::count(names, fs::path{word}.filename().native()) > 0;
}

/// conda, mamba and micromamba all record the environments that they create in this file.
void add_conda_environments(const std::string& name, std::set<std::string>& found) {
  std::ifstream list{fs::path{environment_variable("HOME")} / ".conda/environments.txt"};
  for (std::string path; std::getline(list, path);)
    if (fs::path{path}.filename() == name) found.insert(path);
}

}  // namespace

std::optional<fs::path> environment_at(fs::path path) {
  path = (path / "").lexically_normal().parent_path();
  if (path.native().ends_with("/etc/profile.d/conda.sh")) path = path.parent_path().parent_path().parent_path();
  if (path.parent_path().filename() == "bin") path = path.parent_path();
  if (path.filename() == "bin") path = path.parent_path();
  std::error_code ignored;
  if (is_regular_file(path / "pyvenv.cfg", ignored) || is_directory(path / "conda-meta", ignored)) return path;
  return std::nullopt;
}

std::set<std::string> managed_environments(std::span<const std::string> words) {
  std::set<std::string> found;
  std::set<std::string> names;
  bool in_conda = false;
  for (std::size_t i = 0; i + 1 < words.size(); ++i) {
    if (is_one_of(words[i], {"uv", "poetry", "pdm", "pipenv"}) && words[i + 1] == "run") found.insert(".venv");
    in_conda |= is_one_of(words[i], {"conda", "mamba", "micromamba"});
    if (is_one_of(words[i], {"activate"}) || (in_conda && is_one_of(words[i], {"-n", "--name"})))
      names.insert(words[i + 1]);
  }
  for (const std::string& name : names) add_conda_environments(name, found);
  return found;
}

}  // namespace seedjudge::sandbox
