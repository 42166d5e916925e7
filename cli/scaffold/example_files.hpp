#pragma once

#include <string_view>
#include <vector>

namespace seedjudge {

struct ExampleFile {
  std::string_view path;  ///< FOLDER/NAME, within examples/.
  std::string_view text;
};

/// The sources in examples/ as they were when this library was built, by path.
std::vector<ExampleFile> example_files();

}  // namespace seedjudge
