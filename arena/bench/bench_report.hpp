#pragma once

#include "arena/bench/bench.hpp"
#include "common/report/document.hpp"

namespace seedjudge {

/// People get a table for each track, and programs a row for each solver and track.
report::Document report_of(const BenchReport& bench);

}  // namespace seedjudge
