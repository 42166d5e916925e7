#pragma once

#include <filesystem>
#include <functional>
#include <string_view>

#include "challenges/census/solution.hpp"

namespace seedjudge::census {

/// Hands over the solution's text in pieces. That text is also what its hash covers.
void print_solution(const Solution& solution, const std::function<void(std::string_view)>& write);

/// Throws FormatError.
Solution parse_solution(const Instance& instance, const std::filesystem::path& file);

/// The list that a search's solution is, given its graphs.
ClassList class_list_of(const ClassSearch& search, std::vector<ColouredGraph> graphs, bool is_labelled);

}  // namespace seedjudge::census
