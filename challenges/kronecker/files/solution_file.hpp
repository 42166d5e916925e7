#pragma once

#include <filesystem>

#include "challenges/kronecker/jobs.hpp"
#include "common/context.hpp"

namespace seedjudge::kronecker {

/// The content decides the format. Throws FormatError.
Solution read_solution_file(const Instance& instance, const std::filesystem::path& path, const Context& context);
/// A .csv file gets the triples with their coefficients. Otherwise a table is written as its summary, and a list as one
/// decimal number per line. A block is written as binary 128-bit integers, or as decimal numbers in a .txt file.
void write_solution_file(const Solution& solution, const std::filesystem::path& path, const Context& context);

/// Throws InputError if the format that this name asks for cannot hold the answer.
void check_solution_name(const Instance& instance, const std::filesystem::path& path);

/// The canonical text of a table's answer, which its hash covers.
std::string summary_text(const TableAnswer& answer);

}  // namespace seedjudge::kronecker
