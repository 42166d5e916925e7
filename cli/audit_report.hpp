#pragma once

#include "verifier/receipts/audit.hpp"

namespace seedjudge::cli {

/// The outcome on the first line, then what was checked and what was not.
std::string audit_text(const receipts::Job& job, const receipts::Audit& audit);
/// The same for `nested_json`.
Facts audit_facts(const receipts::Job& job, const receipts::Audit& audit);

}  // namespace seedjudge::cli
