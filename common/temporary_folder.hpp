#pragma once

#include <filesystem>
#include <string_view>

namespace seedjudge {

/// A new hidden folder that only this user may enter. It is removed with all it holds.
class TemporaryFolder {
 public:
  static constexpr std::string_view name_prefix = ".seedjudge-";

  /// By default where the system keeps such things.
  explicit TemporaryFolder(const std::filesystem::path& parent = std::filesystem::temp_directory_path());
  ~TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace seedjudge
