#pragma once

#include "challenges/spgemm/challenge.hpp"
#include "solvers/solver.hpp"

namespace seedjudge::spgemm {

inline constexpr std::string_view product_name = "the product";

/// Every solver takes this setting.
inline SettingSpec result_setting() { return {"result", "csr", "the layout of the result", {"csr", "coo"}}; }
inline bool wants_coo(const SolveRequest& request) { return request.settings.text("result") == "coo"; }

// These return canonical CSR, with the same bits.
sparse::Matrix multiply_plainly(const Instance& instance);
sparse::Matrix multiply_on_threads(const Instance& instance, ThreadPool& threads);

}  // namespace seedjudge::spgemm
