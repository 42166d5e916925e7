#pragma once

#include "challenges/kronecker/jobs.hpp"
#include "challenges/verdict.hpp"
#include "common/context.hpp"
#include "common/seed.hpp"
#include "common/system/clock.hpp"

// The verifiers compute their own characters, and take nothing from the solver but its answer.
namespace seedjudge::kronecker {

/// Checks the sum identities, proves the maximum, and recomputes the units that `context.recount` asks for.
Verdict verify_table(const TableJob& job, const TableAnswer& answer, const Seed& entropy, const Context& context);
/// On one core of this processor.
Seconds cost_of_all_units(const TableJob& job);
/// Recomputes every value.
Verdict verify_list(const ListJob& job, std::span<const Wide> values, const Context& context);
/// Freivalds' check, modulo a random prime.
Verdict verify_block(const BlockJob& job, std::span<const Wide> values, const Seed& entropy, const Context& context);

Rejection wrong_value(const Triple& triple, Wide claimed, Wide right);

}  // namespace seedjudge::kronecker
