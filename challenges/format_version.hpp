#pragma once

#include <cstdint>

#include "common/text.hpp"
#include "common/text_reader.hpp"

namespace seedjudge {

/// Blames the reader's line, naming both versions, unless the one that its file states is the `known` one.
inline void require_version(const TextReader& reader, std::int64_t stated, std::int64_t known) {
  if (stated != known) reader.fail(concat("the format's version is ", stated, "; this program reads version ", known));
}

}  // namespace seedjudge
