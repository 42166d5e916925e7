#include <sstream>

#include "runs/tig/blake3.hpp"
#include "runs/tig/commitment.hpp"
#include "tests/support/shell.hpp"

namespace seedjudge::test {
namespace {

std::string counting_bytes(std::size_t length) {
  std::string bytes(length, '\0');
  for (std::size_t i = 0; i < length; ++i) bytes[i] = static_cast<char>(i % 251);
  return bytes;
}

std::vector<Digest> numbered_leaves(std::size_t count) {
  std::vector<Digest> leaves(count);
  for (std::size_t i = 0; i < count; ++i) leaves[i] = blake3(std::to_string(i));
  return leaves;
}

TEST(Blake3, GivesThePinnedValues) {
  for (const auto& [length, hex] : {std::pair{0, "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262"},
                                    {1, "2d3adedff11b61f14c886e35afa036736dcd87a74d27b5c1510225d0f592e213"},
                                    {1024, "42214739f095a406f3fc83deb889744ac00df831c10daa55189b5d121c855af7"},
                                    {1025, "d00278ae47eb27b34faecf67b4fe263f82d5412916c1ffd97c8cb7fb814b8444"},
                                    {3072, "b98cb0ff3623be03326b373de6b9095218513e64f1ee2edd2525c7ad1e5cffd2"},
                                    {102400, "bc3e3d41a1146b069abffad3c0d44860cf664390afce4d9661f7902e7943e085"}})
    EXPECT_EQ(blake3(counting_bytes(length)).hex(), hex) << length;
}

TEST(Blake3, AgreesWithB3sumAroundEveryBlockAndChunkBoundary) {
  const Shell shell;
  if (shell.run("command -v b3sum").status != 0) GTEST_SKIP() << "b3sum is not installed";
  std::set<std::size_t> lengths{1 << 20, (1 << 20) + 1};
  for (std::size_t length = 0; length <= 200; ++length) lengths.insert(length);
  for (std::size_t count = 1; count <= 66; ++count)
    for (const std::size_t unit : {64, 1024}) lengths.insert({count * unit - 1, count * unit, count * unit + 1});
  for (const std::size_t length : lengths) shell.write(std::to_string(length), counting_bytes(length));

  std::istringstream lines{shell.run("b3sum [0-9]*").out};
  std::string hex;
  for (std::size_t length = 0; lines >> hex >> length; lengths.erase(length))
    EXPECT_EQ(blake3(counting_bytes(length)).hex(), hex) << length;
  EXPECT_TRUE(lengths.empty());
}

TEST(Merkle, StreamsTheRootThatPairingLevelByLevelGives) {
  MerkleRoot streamed{tig::hash_pair};
  EXPECT_FALSE(streamed.root());
  for (std::size_t count = 1; count <= 70; ++count) {
    std::vector<Digest> level = numbered_leaves(count);
    streamed.add(level.back());
    for (; level.size() > 1; level.resize((level.size() + 1) / 2))
      for (std::size_t i = 0; i < level.size(); i += 2)
        level[i / 2] = i + 1 < level.size() ? tig::hash_pair(level[i], level[i + 1]) : level[i];
    EXPECT_EQ(streamed.root(), level.front()) << count;
  }
}

TEST(Merkle, ABranchHoldsForItsOwnLeafAndPlaceAlone) {
  for (std::size_t count = 1; count <= 19; ++count) {
    const std::vector<Digest> leaves = numbered_leaves(count);
    const Digest root = *merkle_root(leaves, tig::hash_pair);
    for (std::size_t index = 0; index < count; ++index) {
      const MerkleBranch branch = merkle_branch(leaves, index, tig::hash_pair);
      for (std::size_t place = 0; place <= 2 * count; ++place)
        EXPECT_EQ(merkle_branch_holds(root, count, place, leaves[index], branch, tig::hash_pair), place == index);
      EXPECT_FALSE(merkle_branch_holds(root, count, index, blake3("forged"), branch, tig::hash_pair));
    }
    EXPECT_THROW(merkle_branch(leaves, count, tig::hash_pair), std::out_of_range);
  }
}

TEST(Merkle, AnInnerNodeDoesNotPassForALeaf) {
  const std::vector<Digest> leaves = numbered_leaves(4);
  const Digest inner = tig::hash_pair(leaves[0], leaves[1]);
  const MerkleBranch upper{{1, tig::hash_pair(leaves[2], leaves[3])}};
  EXPECT_FALSE(merkle_branch_holds(*merkle_root(leaves, tig::hash_pair), 4, 0, inner, upper, tig::hash_pair));
}

}  // namespace
}  // namespace seedjudge::test
