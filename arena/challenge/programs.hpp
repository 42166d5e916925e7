#pragma once

#include <mutex>

#include "arena/challenge/manifest.hpp"
#include "arena/folder/solver_folder.hpp"
#include "challenges/verdict.hpp"
#include "common/error.hpp"
#include "common/progress.hpp"
#include "common/seed.hpp"

namespace seedjudge::challenge_folder {

/// Of an instance, a secret or a solution.
inline constexpr std::size_t max_content_bytes = std::size_t{1} << 30;

/// The text of caller.py.
extern const std::string_view python_caller_text;

struct Instance {
  std::string content;                ///< What solvers get.
  std::optional<std::string> secret;  ///< What the generator left for the verifier alone.
  std::string track;                  ///< Empty for a user's own file.
  std::string file;                   ///< What messages call a user's own file.
};

/// A folder's generator and verifier. Each call is a new process in a new sandbox, so no solution can bear on the
/// verdict on another. Whatever goes wrong there throws an InputError with the code `challenge_failed`. Several threads
/// may call at once.
class Programs {
 public:
  /// Takes a copy of the folder and builds it, as is done for a solver's. Throws InputError or MachineError.
  Programs(const std::filesystem::path& folder, Manifest manifest, bool sandboxed);

  [[nodiscard]] const Manifest& manifest() const { return manifest_; }
  [[nodiscard]] const Digest& hash() const { return copy_.hash; }

  [[nodiscard]] Instance generate(const Settings& track, const Seed& seed, Progress& progress) const;
  [[nodiscard]] Verdict verify(const Instance& instance, std::string_view solution, Progress& progress) const;

 private:
  struct Call;
  struct Output;

  [[nodiscard]] std::string command_for(const Call& call) const;
  [[nodiscard]] Output run(const Call& call, Progress& progress) const;
  [[nodiscard]] InputError fault(const Call& call, std::string_view cause, std::string_view log) const;

  Manifest manifest_;
  Isolation isolation_;
  SolverFolder copy_;
  mutable std::mutex mutex_;
  /// The interpreter, which is known by its own path once a function has generated an instance. A launcher such as
  /// pyenv's takes several times as long as Python does to start.
  mutable std::string python_ = "python3";
};

/// Text as UTF-8 with plain line ends, however it was saved. Throws a FormatError that names `file` if it is no text.
std::string plain_text_of(std::string_view bytes, std::string_view file);

}  // namespace seedjudge::challenge_folder
