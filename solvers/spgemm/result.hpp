#pragma once

#include "challenges/spgemm/challenge.hpp"
#include "solvers/solver.hpp"

// Helpers that all solvers use to choose a product's layout and to check its size.
namespace seedjudge::spgemm {

inline constexpr std::string_view product_name = "the product";

/// Every solver takes this setting.
inline SettingSpec result_setting() { return {"result", "csr", "the layout of the result", {"csr", "coo"}}; }
inline bool wants_coo(const SolveRequest& request) { return request.settings.text("result") == "coo"; }

/// Throws InputError if a lower bound, computed in one pass over A, shows that the product exceeds `max_entries`.
void refuse_plainly_oversized(const Instance& instance);
/// Returns the CSR shape of a product with `entries` entries. Throws if that exceeds `max_entries`, or would not fit in
/// memory in the layout `wanted`.
sparse::Shape checked_shape(const Instance& instance, std::uint64_t entries, sparse::Layout wanted);

}  // namespace seedjudge::spgemm
