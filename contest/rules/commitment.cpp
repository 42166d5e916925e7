#include "contest/rules/commitment.hpp"

#include <algorithm>
#include <charconv>

#include "common/error.hpp"
#include "common/files/input_file.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "runs/store/writer.hpp"

namespace seedjudge::contest {
namespace {

Digest leaf_hash(const Digest& file_hash) {
  return Sha256{}.add_number(std::uint8_t{0}).add_array(file_hash.bytes).finish();
}

Digest node_hash(const Digest& left, const Digest& right) {
  return Sha256{}.add_number(std::uint8_t{1}).add_array(left.bytes).add_array(right.bytes).finish();
}

std::vector<Digest> leaves_of(std::span<const Digest> file_hashes) {
  std::vector<Digest> leaves(file_hashes.size());
  std::ranges::transform(file_hashes, leaves.begin(), leaf_hash);
  return leaves;
}

}  // namespace

Digest hash_file(const std::filesystem::path& file) {
  require_readable(file);
  if (!std::filesystem::is_regular_file(file))
    throw InputError{ErrorCode::not_a_file, formatted("{} is not a plain file", file.native())};
  return runs::describe_file(file).hash;
}

Digest commitment_root(std::span<const Digest> file_hashes) {
  return merkle_root(leaves_of(file_hashes), node_hash).value();
}

MerkleBranch commitment_branch(std::span<const Digest> file_hashes, std::size_t nonce) {
  return merkle_branch(leaves_of(file_hashes), nonce, node_hash);
}

bool is_committed(const Digest& root, std::size_t nonces, std::size_t nonce, const Digest& file_hash,
                  const MerkleBranch& branch) {
  return merkle_branch_holds(root, nonces, nonce, leaf_hash(file_hash), branch, node_hash);
}

std::string text_of(const MerkleBranch& branch) {
  std::string text;
  for (const MerkleSibling& sibling : branch)
    text += formatted("{}{}.{}", text.empty() ? "" : "-", sibling.level, sibling.digest.hex());
  return text;
}

MerkleBranch parse_branch(std::string_view text) {
  MerkleBranch branch;
  while (!text.empty()) {
    const std::string_view piece = text.substr(0, text.find('-'));
    text.remove_prefix(std::min(text.size(), piece.size() + 1));
    unsigned level = 0;
    const auto [end, status] = std::from_chars(piece.data(), piece.data() + piece.size(), level);
    const std::string_view rest = piece.substr(end - piece.data());
    const auto digest = rest.starts_with('.') ? runs::parse_digest(lower_case(rest.substr(1))) : std::nullopt;
    if (status != std::errc{} || !digest)
      throw InputError{ErrorCode::bad_value,
                       formatted("the branch holds {}; it must be LEVEL.HASH-LEVEL.HASH and so on", quote(piece))};
    branch.push_back({level, *digest});
  }
  return branch;
}

}  // namespace seedjudge::contest
