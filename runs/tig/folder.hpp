#pragma once

#include <utility>

#include "runs/tig/commitment.hpp"

namespace seedjudge::tig {

/// Where a run's files lie: TIG's NONCE.json, the tree text, and job.json, which ties them to one job.
class Folder {
 public:
  using Terms = std::vector<std::pair<std::string, std::string>>;

  explicit Folder(std::filesystem::path path) : path_{std::move(path)} {}

  /// Makes the folder this job's, unless it is already. Throws InputError if it holds anything else.
  void claim(const Terms& terms) const;

  /// Nothing if there is no such file. Throws InputError if it is damaged or of another nonce.
  [[nodiscard]] std::optional<Output> output(std::uint64_t nonce) const;
  void save(const Output& output) const;
  void save_tree(std::span<const Digest> leaves) const;

  /// TIG's proof that a nonce's output is in the saved tree, as JSON. Throws InputError if it is not.
  [[nodiscard]] std::string proof(std::uint64_t nonce) const;

 private:
  [[nodiscard]] std::filesystem::path output_path(std::uint64_t nonce) const;

  std::filesystem::path path_;
};

}  // namespace seedjudge::tig
