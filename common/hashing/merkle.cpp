#include "common/hashing/merkle.hpp"

#include <algorithm>
#include <numeric>
#include <stdexcept>

namespace seedjudge {
namespace {

/// The number of the first leaf under the sibling that a leaf's ancestor would have at a level.
std::uint64_t sibling_start(std::uint64_t index, unsigned level) { return ((index >> level) ^ 1) << level; }

std::vector<unsigned> levels_with_sibling(std::uint64_t count, std::uint64_t index) {
  std::vector<unsigned> levels;
  for (unsigned level = 0; level < 64; ++level)
    if (sibling_start(index, level) < count) levels.push_back(level);
  return levels;
}

}  // namespace

void MerkleRoot::add(Digest leaf) {
  for (std::uint64_t carry = leaves_++; carry % 2 == 1; carry /= 2) {
    leaf = pair_hash_(subtrees_.back(), leaf);
    subtrees_.pop_back();
  }
  subtrees_.push_back(leaf);
}

std::optional<Digest> MerkleRoot::root() const {
  if (subtrees_.empty()) return std::nullopt;
  return std::accumulate(subtrees_.rbegin() + 1, subtrees_.rend(), subtrees_.back(),
                         [this](const Digest& right, const Digest& left) { return pair_hash_(left, right); });
}

std::optional<Digest> merkle_root(std::span<const Digest> leaves, PairHash pair_hash) {
  MerkleRoot tree{pair_hash};
  for (const Digest& leaf : leaves) tree.add(leaf);
  return tree.root();
}

MerkleBranch merkle_branch(std::span<const Digest> leaves, std::uint64_t index, PairHash pair_hash) {
  if (index >= leaves.size()) throw std::out_of_range{"the Merkle tree has no such leaf"};
  MerkleBranch branch;
  for (const unsigned level : levels_with_sibling(leaves.size(), index)) {
    const auto rest = leaves.subspan(sibling_start(index, level));
    branch.push_back({level, *merkle_root(rest.first(std::min(rest.size(), std::size_t{1} << level)), pair_hash)});
  }
  return branch;
}

bool merkle_branch_holds(const Digest& root, std::uint64_t count, std::uint64_t index, Digest leaf,
                         const MerkleBranch& branch, PairHash pair_hash) {
  if (index >= count || !std::ranges::equal(branch, levels_with_sibling(count, index), {}, &MerkleSibling::level))
    return false;
  for (const MerkleSibling& sibling : branch)
    leaf = (index >> sibling.level) % 2 == 0 ? pair_hash(leaf, sibling.digest) : pair_hash(sibling.digest, leaf);
  return leaf == root;
}

}  // namespace seedjudge
