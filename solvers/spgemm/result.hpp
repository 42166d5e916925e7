#pragma once

#include "challenges/spgemm/challenge.hpp"
#include "solvers/solver.hpp"

// The layout and size of a product, which every solver settles in the same way.
namespace seedjudge::spgemm {

inline constexpr std::string_view product_name = "the product";

/// Every solver takes this setting.
inline SettingSpec result_setting() { return {"result", "csr", "the layout of the result", {"csr", "coo"}}; }
inline bool wants_coo(const SolveRequest& request) { return request.settings.text("result") == "coo"; }

/// Throws InputError if a bound that costs only the entries of A puts the product past `max_entries`.
void refuse_plainly_oversized(const Instance& instance);
/// The shape of a counted product as CSR. Throws if it is past the limit, or will not fit in memory as `wanted`.
sparse::Shape checked_shape(const Instance& instance, std::uint64_t entries, sparse::Layout wanted);

}  // namespace seedjudge::spgemm
