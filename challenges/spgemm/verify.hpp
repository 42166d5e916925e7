#pragma once

#include "challenges/spgemm/instance.hpp"
#include "challenges/verdict.hpp"
#include "common/seed.hpp"

namespace seedjudge::spgemm {

/// The rejection, if any, and the evidence for an untrusted answer in any layout. An instance with a `largest_entry` is
/// checked by projection, and any other by recomputing it.
Verdict verify_product(const Instance& instance, const sparse::Matrix& answer, const Seed& entropy,
                       ThreadPool& threads);

}  // namespace seedjudge::spgemm
