#pragma once

#include "arena/request.hpp"
#include "runs/tig/folder.hpp"

// What a folder of `tig run` holds, for a comparison.
namespace seedjudge::tig {

/// Whether the path is a folder whose job.json is that of `tig run`.
bool holds_outputs(const std::filesystem::path& path);

struct FolderResults {
  struct Nonce {
    std::uint64_t nonce = 0;
    Digest instance_hash;
    Verdict verdict;
  };

  std::string challenge;
  Settings track;
  std::string benchmark;  ///< The settings and the random text, from which the instances follow.
  std::string solver;
  Settings settings;  ///< A command has none apart from its text.
  std::optional<Seconds> time_limit;
  std::vector<Nonce> nonces;  ///< In rising order.
};

/// Verifies every output in the folder on an instance that is made afresh. Throws InputError.
FolderResults verify_outputs(const std::filesystem::path& path, const Resources& resources);

}  // namespace seedjudge::tig
