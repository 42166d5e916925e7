#pragma once

#include "arena/bench/bench.hpp"

namespace seedjudge {

/// A row under the names that JSON and CSV share. What a row does not have is left out.
Facts fields_of(const BenchRow& row);

/// A line for each row, with the setup and the machine repeated in each. No text is left for a spreadsheet to run.
std::string bench_csv(const BenchReport& report);

}  // namespace seedjudge
