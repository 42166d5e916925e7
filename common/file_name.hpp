#pragma once

#include <filesystem>
#include <string>

#include "common/text.hpp"

namespace seedjudge {

/// The part of a path that says which format the file has: its name in lower case, without a .gz at the end.
inline std::string unpacked_name(const std::filesystem::path& file) {
  constexpr std::string_view packed = ".gz";
  std::string name = lower_case(file.filename().native());
  if (name.ends_with(packed)) name.resize(name.size() - packed.size());
  return name;
}

/// Of that name: ".csv" for Table.CSV.gz.
inline std::string unpacked_extension(const std::filesystem::path& file) {
  return std::filesystem::path{unpacked_name(file)}.extension();
}

}  // namespace seedjudge
