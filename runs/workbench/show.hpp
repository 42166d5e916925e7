#pragma once

#include "common/report/document.hpp"
#include "runs/store/stored_run.hpp"

// Looking inside a stored run.
namespace seedjudge::runs {

struct ShowOptions {
  std::optional<std::uint64_t> nonce;  ///< Only this one is shown, in detail.
  bool logs = false;                   ///< The report has what the solver printed.
  /// Where to write the solution of that nonce, or of a run that has only one instance.
  std::optional<std::filesystem::path> output;
};

/// The run's summary and a row for each work item, or all that is known of one nonce. It reports the verdicts that the
/// run records. The document refers to the run. Throws InputError, and FormatError for a damaged run.
report::Document show(const StoredRun& run, const ShowOptions& options, const Context& context);

/// Writes a valid solution in the format that the file's name asks for. Other formats may rely on a solution being
/// right, so a rejected one is written as plain text, or else in the challenge's compact format.
void write_answer(const AnyChallenge& challenge, const AnySolution& solution, bool is_valid,
                  const std::filesystem::path& output, const Context& context);

/// Throws InputError unless the run is a batch that was asked for this nonce.
void require_nonce(const StoredRun& run, std::uint64_t nonce);

}  // namespace seedjudge::runs
