#pragma once

#include <optional>

#include "solvers/hypergraph/problem.hpp"

namespace seedjudge::hypergraph {

/// An exhaustive search for a valid partition, by the nodes' weights of all kinds alone. If it proves that there is
/// none, it throws an InputError that names a part and a kind of weight. It gives up after about a second. Of a large
/// hypergraph it places only the heaviest nodes, which can prove that there is no packing but cannot find one.
std::optional<Partition> search_for_packing(const Problem& problem);

}  // namespace seedjudge::hypergraph
