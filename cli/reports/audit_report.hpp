#pragma once

#include "runs/audit/audit.hpp"

namespace seedjudge::cli {

/// The outcome on the first line, then what was checked and what was not.
std::string audit_text(const runs::Job& job, const runs::Audit& audit);
/// The same for `nested_json`.
Facts audit_facts(const runs::Job& job, const runs::Audit& audit);

}  // namespace seedjudge::cli
