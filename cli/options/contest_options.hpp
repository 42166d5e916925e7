#pragma once

#include "cli/options/command.hpp"
#include "common/error.hpp"
#include "contest/store/store.hpp"

namespace seedjudge::cli {

inline Option data_option() { return {"data", "DIR", "the folder with the contest's rules, database and solutions"}; }

inline contest::DataFolder data_folder_of(const Arguments& arguments) {
  const std::string folder = arguments.value("data").value_or("");
  if (folder.empty()) throw InputError{ErrorCode::missing_argument, "name the contest's folder with --data DIR"};
  return {folder};
}

}  // namespace seedjudge::cli
