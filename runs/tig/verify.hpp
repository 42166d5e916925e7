#pragma once

#include "arena/pipeline.hpp"
#include "challenges/hypergraph/instance.hpp"
#include "common/report/document.hpp"
#include "runs/tig/benchmark.hpp"

namespace seedjudge::tig {

/// A solution as tig-verifier takes it: "-" for standard input, the name of a .json file with the field `solution`, or
/// the string itself. Throws InputError.
std::string solution_string_from(const std::string& argument);

struct Verification {
  Verdict verdict;
  hypergraph::Partition partition;
};

/// An undecodable string is rejected before any work. Throws what `Benchmark::track` does.
Verification verify(const Benchmark& benchmark, std::uint64_t nonce, std::string_view solution,
                    const Resources& resources);

/// Its text is tig-verifier's standard output, which is empty for an invalid solution.
report::Document report_of(const Verification& verification, bool verbose);

}  // namespace seedjudge::tig
