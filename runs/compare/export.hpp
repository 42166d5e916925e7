#pragma once

#include "common/output_file.hpp"
#include "runs/compare/comparison.hpp"

namespace seedjudge {

/// The summary. A figure that does not exist or is infinite is left out.
std::string comparison_json(const Comparison& comparison);

/// A row for each shared instance and entrant.
void write_comparison_csv(const Comparison& comparison, OutputFile& file);

}  // namespace seedjudge
