#pragma once

#include "common/output_file.hpp"

namespace seedjudge {

/// An OutputFile whose bytes are all at hand.
inline void write_file(const std::filesystem::path& path, std::string_view bytes) {
  OutputFile file{path};
  file.write(bytes);
  file.commit();
}

}  // namespace seedjudge
