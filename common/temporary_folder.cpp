#include "common/temporary_folder.hpp"

#include <cstdlib>

#include "common/descriptor.hpp"

namespace seedjudge {

TemporaryFolder::TemporaryFolder(const std::filesystem::path& parent) {
  std::string pattern = (parent / name_prefix).concat("XXXXXX");
  if (mkdtemp(pattern.data()) == nullptr) throw_file_error("make a folder in", parent.native());
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace seedjudge
