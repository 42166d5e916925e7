#pragma once

#include "challenges/handout.hpp"
#include "challenges/sparse/matrix.hpp"

namespace seedjudge::sparse {

inline constexpr const char* binary_solution_name = "solution.sjm";

inline std::string handout_name(const std::string& stem, const HandoutRequest& request) {
  return stem + (request.binary ? ".sjm" : ".mtx");
}

/// Names one input and the solution, in the format asked for. It writes nothing.
inline Handout matrix_handout(Precision precision, const HandoutRequest& request) {
  return {{{"instance", handout_name("instance", request)}},
          handout_name("solution", request),
          {{"precision", std::string{name_of(precision)}}}};
}

}  // namespace seedjudge::sparse
