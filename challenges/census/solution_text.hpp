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

}  // namespace seedjudge::census
