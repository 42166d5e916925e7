#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "challenges/sparse/matrix.hpp"
#include "common/settings.hpp"

// Reads and writes Matrix Market and binary files. Reading detects the format from the content, and writing uses the
// binary format if the file's name says .sjm.
namespace seedjudge::sparse {

SettingSpec input_precision_key();

/// Reads an instance's matrices, which come back as canonical CSR or dense, finite, and all of one precision. The
/// default precision is float64, unless every file is binary float32. Throws InputError.
std::vector<Matrix> read_inputs(std::span<const std::filesystem::path> files, std::optional<Precision> precision,
                                ThreadPool& threads);

/// Reads a solution without verifying it. Text is parsed in the expected precision and sorted, and duplicates are kept.
/// If the dimensions are wrong, only the shape is returned, so that no memory goes to the arrays. Throws
/// MalformedSolution.
Matrix read_answer(const std::filesystem::path& file, const Shape& expected, ThreadPool& threads);

bool has_binary_name(const std::filesystem::path& file);
/// Only a binary file can hold more than one matrix.
void write_matrices(const std::vector<Matrix>& matrices, const std::filesystem::path& file, ThreadPool& threads);

}  // namespace seedjudge::sparse
