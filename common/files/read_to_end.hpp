#pragma once

#include "common/files/mapped_bytes.hpp"

namespace seedjudge {

/// The rest of a file or pipe, which errors call `name`. Throws FormatError if there are more than `most_bytes`, and
/// otherwise as `throw_file_error` does.
MappedBytes read_to_end(const Descriptor& file, std::string_view name, std::size_t most_bytes);

}  // namespace seedjudge
