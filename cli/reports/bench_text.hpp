#pragma once

#include <string>

#include "arena/bench/bench.hpp"

namespace seedjudge::cli {

/// A table for each track, without the columns that no solver has, and then the setup and the machine.
std::string bench_text(const BenchReport& report);

}  // namespace seedjudge::cli
