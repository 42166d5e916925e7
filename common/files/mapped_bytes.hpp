#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "common/files/descriptor.hpp"

namespace seedjudge {

/// Bytes in memory pages of their own: a file mapped for reading, or a buffer that grows without copying.
class MappedBytes {
 public:
  /// Nothing if this file cannot be mapped.
  static std::optional<MappedBytes> map(const Descriptor& file, std::size_t size);

  /// Returns the buffer's free space, and grows the buffer if it is full. Fill the start of the space, then call
  /// `extend`.
  std::span<char> room();
  void extend(std::size_t filled) { size_ += filled; }

  [[nodiscard]] std::string_view bytes() const { return {start_.get(), size_}; }

 private:
  struct Unmap {
    std::size_t capacity;
    void operator()(char* start) const;
  };
  using Owner = std::unique_ptr<char, Unmap>;

  Owner start_{nullptr, Unmap{0}};
  std::size_t size_ = 0;
};

/// A plain file's own bytes, never decompressed. Throws as `throw_file_error` does.
MappedBytes map_file(const std::filesystem::path& path);

}  // namespace seedjudge
