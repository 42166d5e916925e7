#pragma once

#include <string>
#include <vector>

#include "arena/plan.hpp"
#include "runs/identity/file_tree.hpp"

// What tells two versions of a solver apart, so that nothing mixes their results.
namespace seedjudge::runs {

/// The files that an external solver can read, as they are now. A built-in solver has none, and a solver folder runs
/// from a copy, so only the files that are shared with it count.
class SolverFingerprint {
 public:
  explicit SolverFingerprint(const SolverRequest& solver);

  /// Short hashes that do not depend on the files' locations: of the solver's own files (`program`), of those shared
  /// with it (`shared`), and of the installations that it uses outside the system's folders (`installed`). A group
  /// without files has no hash.
  [[nodiscard]] const Settings& fingerprints() const { return fingerprints_; }
  /// Throws InputError if one of the solver's own or shared files has been edited, rebuilt or removed since
  /// construction.
  void require_unchanged() const;

 private:
  std::vector<FileTree> watched_;
  Settings fingerprints_;
};

/// The fingerprints, and the options of an external solver that differ from their defaults.
Settings external_settings(const SolverRequest& solver, const SolverFingerprint& files);

/// A solver folder's own settings, together with `external_settings`.
Settings folder_settings(const Plan& plan, const SolverFingerprint& files);

/// What can change a solver's answer besides its name and settings, its command and own files, and the time limit: the
/// other files that it reads, its other limits, and the program's build. It is empty if there is nothing of the kind.
std::string solver_version(const Plan& plan, const SolverFingerprint& files);

}  // namespace seedjudge::runs
