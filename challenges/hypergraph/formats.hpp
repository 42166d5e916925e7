#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "challenges/hypergraph/matrix_model.hpp"

// Which of the formats a hypergraph's file has.
namespace seedjudge::hypergraph {

enum class Format { hmetis, metis, patoh, mtx };

/// The values of the track key, in the order of the enum.
std::vector<std::string> format_keys();
/// As in "a METIS graph".
std::string_view title_of(Format format);

/// Nothing unless the name ends as one of the formats' names do.
std::optional<Format> format_by_name(const std::filesystem::path& file);

/// If no format is stated, the file must fit exactly one. Throws InputError, which names the format that the file
/// seems to have if that is another.
Hypergraph read_hypergraph(const std::filesystem::path& file, std::optional<Format> stated, MatrixModel model,
                           ThreadPool& threads);

}  // namespace seedjudge::hypergraph
