#pragma once

#include "challenges/kronecker/jobs.hpp"
#include "challenges/verdict.hpp"
#include "common/context.hpp"
#include "common/seed.hpp"

namespace seedjudge::kronecker {

/// Checks the sum identities, proves the maximum, and recomputes the units that `context.recount` asks for.
Verdict verify_table(const TableJob& job, const TableAnswer& answer, const Seed& entropy, const Context& context);

Rejection wrong_value(const Triple& triple, Wide claimed, Wide right);

}  // namespace seedjudge::kronecker
