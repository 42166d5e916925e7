#pragma once

#include <fcntl.h>
#include <httplib.h>
#include <unistd.h>

#include <filesystem>

#include "common/descriptor.hpp"

namespace seedjudge::contest {

/// Gives a file to cpp-httplib piece by piece, so that it is never in memory as a whole.
inline httplib::ContentProvider file_provider(const std::filesystem::path& path) {
  constexpr std::size_t piece_bytes = 1 << 16;
  const auto file = std::make_shared<Descriptor>(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (!*file) throw_file_error("read", path.native());
  return [file, piece_bytes](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
    std::string piece(std::min(length, piece_bytes), '\0');
    const ssize_t count = pread(file->number(), piece.data(), piece.size(), static_cast<off_t>(offset));
    return count > 0 && sink.write(piece.data(), count);
  };
}

}  // namespace seedjudge::contest
