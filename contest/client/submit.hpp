#pragma once

#include "arena/pipeline.hpp"

namespace seedjudge::contest {

struct ServerAccess {
  std::string url;
  std::string token;
  std::optional<std::filesystem::path> certificate;  ///< To trust, in place of the system's authorities.
  Seconds patience{600};                             ///< How long the server may stay away.
};

/// The first word of a text file, past any comments. Throws InputError.
std::string read_token(const std::filesystem::path& file);

struct SubmitJob {
  ServerAccess server;
  std::string board;
  std::optional<std::string> name;  ///< Of the solver, on the leaderboard.
  SolverRequest solver;
  std::optional<std::int64_t> nonces;

  /// On a fixed board: the one instance to solve, and a finished solution of it in place of the solver.
  std::optional<std::int64_t> nonce;
  std::optional<std::filesystem::path> solution;

  /// Where the attempt is kept until it is over, so that the same job goes on with it. Without one, a folder in the
  /// user's cache serves and is then removed, so that the same job makes a new attempt.
  std::optional<std::filesystem::path> folder;
  bool has_dry_run = true;  ///< Tries the solver before anything is on the record.
  bool waits = true;        ///< For the verdict.
  std::optional<std::filesystem::path> receipt;
  std::optional<std::filesystem::path> token_file;  ///< No solver sees it.
};

struct SubmitReport {
  bool failed = false;  ///< An attempt was rejected, or missed its deadline.
  std::string text;
  std::string json;
};

/// Does all that an entrant must do to submit. Throws SolverError if the dry run fails.
SubmitReport submit(const SubmitJob& job, const Resources& resources);

}  // namespace seedjudge::contest
