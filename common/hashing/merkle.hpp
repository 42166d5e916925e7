#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "common/hashing/sha256.hpp"

// Each level pairs neighbours from the left, and an unpaired last node moves up unchanged. One leaf is its own root.
// The tree adds no prefix bytes, so a caller who must tell leaves from inner nodes does that in the leaf and pair
// hashes.
namespace seedjudge {

using PairHash = Digest (*)(const Digest& left, const Digest& right);

/// The root of leaves that arrive one by one. It holds one digest per level.
class MerkleRoot {
 public:
  explicit MerkleRoot(PairHash pair_hash) : pair_hash_{pair_hash} {}

  void add(Digest leaf);

  /// Returns nothing if there is no leaf yet. More leaves may be added afterwards.
  [[nodiscard]] std::optional<Digest> root() const;

 private:
  PairHash pair_hash_;
  std::uint64_t leaves_ = 0;
  std::vector<Digest> subtrees_;  ///< A full subtree for each set bit of `leaves_`, largest first.
};

std::optional<Digest> merkle_root(std::span<const Digest> leaves, PairHash pair_hash);

struct MerkleSibling {
  unsigned level = 0;  ///< Leaves are at level 0.
  Digest digest;

  bool operator==(const MerkleSibling&) const = default;
};

/// From the leaf upward, leaving out the levels at which the node has no sibling.
using MerkleBranch = std::vector<MerkleSibling>;

/// Throws std::out_of_range if there is no such leaf.
MerkleBranch merkle_branch(std::span<const Digest> leaves, std::uint64_t index, PairHash pair_hash);

/// Whether `leaf` is number `index` of the `count` leaves under `root`. The branch must have exactly the levels that
/// this place has, so an inner node cannot pass for a leaf.
bool merkle_branch_holds(const Digest& root, std::uint64_t count, std::uint64_t index, Digest leaf,
                         const MerkleBranch& branch, PairHash pair_hash);

}  // namespace seedjudge
