#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "arena/selection.hpp"
#include "verifier/receipts/job.hpp"

namespace seedjudge::runs {

/// An external solver's own files as they are now, so that no run mixes the results of two versions.
class SolverFiles {
 public:
  /// A built-in solver has none.
  explicit SolverFiles(const SolverRequest& solver);

  /// A short hash of their contents, wherever they lie.
  [[nodiscard]] std::optional<std::string> fingerprint() const;
  /// Throws InputError if one has been edited, rebuilt or removed since.
  void require_unchanged() const;

 private:
  struct File {
    std::filesystem::path path;
    std::filesystem::file_time_type written;
    Digest hash;
  };
  std::vector<File> files_;
};

}  // namespace seedjudge::runs
