#pragma once

#include <filesystem>

#include "common/hashing/merkle.hpp"

// An entrant commits to the SHA-256 of each nonce's solution file, so a client needs no code of ours. A leaf is the
// SHA-256 of a zero byte and the file's hash, and a node that of a one byte and its two children.
namespace seedjudge::contest {

/// Hashes the file's raw bytes, without decompressing them.
Digest hash_file(const std::filesystem::path& file);

Digest commitment_root(std::span<const Digest> file_hashes);
MerkleBranch commitment_branch(std::span<const Digest> file_hashes, std::size_t nonce);
bool is_committed(const Digest& root, std::size_t nonces, std::size_t nonce, const Digest& file_hash,
                  const MerkleBranch& branch);

/// "LEVEL.HASH" for each sibling, joined by hyphens.
std::string text_of(const MerkleBranch& branch);
/// Throws InputError.
MerkleBranch parse_branch(std::string_view text);

}  // namespace seedjudge::contest
