#include "common/system/search_path.hpp"

#include <unistd.h>

#include "common/text/user_text.hpp"

namespace seedjudge {
namespace {

std::string searched_first;

}  // namespace

std::string search_path() {
  const std::string usual{environment_variable("PATH")};
  return searched_first.empty() || usual.empty() ? searched_first + usual : searched_first + ":" + usual;
}

void search_first(const std::filesystem::path& folder) { searched_first = folder; }

std::optional<std::filesystem::path> find_on_path(const std::string& name) {
  for (const std::string& folder : pieces_of(search_path(), ":"))
    if (auto file = std::filesystem::path{folder} / name; access(file.c_str(), X_OK) == 0) return file;
  return std::nullopt;
}

}  // namespace seedjudge
