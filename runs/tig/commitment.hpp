#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "common/hashing/merkle.hpp"

// What a benchmarker commits to: each nonce's output, and the Merkle tree over them.
namespace seedjudge::tig {

/// This program's processor, by TIG's name for it.
std::string own_cpu_arch();

/// What tig-runtime writes for a nonce. Only TIG's own build of a solver can give the fuel and the signature.
struct Output {
  std::uint64_t nonce = 0;
  std::string solution;  ///< The solution string, which is hashed as it stands.
  std::uint64_t fuel_consumed = 0;
  std::uint64_t runtime_signature = 0;
  std::string cpu_arch = own_cpu_arch();

  /// Throws InputError.
  static Output from_file(const std::filesystem::path& file);

  [[nodiscard]] std::string json() const;
  [[nodiscard]] std::uint64_t solution_signature() const;
  [[nodiscard]] std::string metadata_json() const;
  [[nodiscard]] Digest leaf() const;
};

Digest hash_pair(const Digest& left, const Digest& right);

/// The tree in TIG's text format, with the smallest capacity that holds the leaves.
std::string tree_text(std::span<const Digest> leaves);
/// Returns nothing unless the text is a tree with at least one leaf.
std::optional<std::vector<Digest>> leaves_of_tree(std::string_view text);
std::string branch_text(const MerkleBranch& branch);

}  // namespace seedjudge::tig
