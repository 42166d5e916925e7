#pragma once

#include <string_view>

namespace seedjudge {

/// Numbers in a row, as they lie in memory and in our binary files.
template <class Contiguous>
std::string_view raw_bytes(const Contiguous& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof *values.data()};
}

}  // namespace seedjudge
