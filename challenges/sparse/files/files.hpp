#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "challenges/sparse/matrix.hpp"
#include "common/settings.hpp"

// Matrices in either format. A file is read by its content, and written as binary if its name says .sjm.
namespace seedjudge::sparse {

SettingSpec input_precision_key();

/// The matrices of an instance: canonical CSR or dense, finite, and all of one precision. If none is asked for, that is
/// float64 unless every file is binary float32. Throws InputError.
std::vector<Matrix> read_inputs(std::span<const std::filesystem::path> files, std::optional<Precision> precision,
                                ThreadPool& threads);

/// A solution, which is yet to be checked. Text is read in the expected precision, and sorted with its repeats kept.
/// One of other dimensions comes without its arrays, so that they cost nothing. Throws MalformedSolution.
Matrix read_answer(const std::filesystem::path& file, const Shape& expected, ThreadPool& threads);

bool has_binary_name(const std::filesystem::path& file);
/// Only a binary file takes more than one.
void write_matrices(const std::vector<Matrix>& matrices, const std::filesystem::path& file, ThreadPool& threads);

}  // namespace seedjudge::sparse
