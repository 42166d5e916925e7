#pragma once

#include "arena/pipeline.hpp"

namespace seedjudge::contest {

struct ServerAccess {
  std::string url;
  std::string token;
  std::optional<std::filesystem::path> certificate;  ///< A certificate to trust in place of the system's authorities.
  Seconds patience{600};                             ///< How long to keep retrying while the server is unreachable.
};

/// The first word of a text file, past any comments. Throws InputError.
std::string read_token(const std::filesystem::path& file);

struct SubmitJob {
  ServerAccess server;
  std::string board;
  std::optional<std::string> name;  ///< The solver's name on the leaderboard.
  SolverRequest solver;
  std::optional<std::int64_t> nonces;

  /// On a fixed board: the one instance to solve, and a finished solution of it in place of the solver.
  std::optional<std::int64_t> nonce;
  std::optional<std::filesystem::path> solution;

  /// On a judged board: the earlier attempt to enter in the final round, in place of a solver.
  std::optional<std::int64_t> chosen;

  /// The folder that holds the attempt's state, so that running the same job again resumes it. By default it is a
  /// folder in the user's cache, which is removed at the end, so that the same job then makes a new attempt.
  std::optional<std::filesystem::path> folder;
  bool has_dry_run = true;  ///< Tries the solver before an attempt is registered.
  bool waits = true;        ///< Whether to wait for the verdict.
  std::optional<std::filesystem::path> receipt;
  std::optional<std::filesystem::path> token_file;  ///< It is named here so that it can be hidden from the solver.
};

struct SubmitReport {
  bool failed = false;  ///< An attempt was rejected, or missed its deadline.
  std::string text;
  std::string json;
};

/// Does all that an entrant must do to submit. Throws SolverError if the dry run fails.
SubmitReport submit(const SubmitJob& job, const Resources& resources);

}  // namespace seedjudge::contest
