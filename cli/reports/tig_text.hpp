#pragma once

#include "runs/tig/run.hpp"
#include "runs/tig/verify.hpp"

namespace seedjudge::cli {

/// tig-verifier's standard output, which is empty for an invalid solution.
std::string tig_verification_text(const tig::Verification& verification, bool verbose);
std::string tig_run_text(const tig::RunReport& report);

}  // namespace seedjudge::cli
