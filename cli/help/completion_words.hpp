#pragma once

#include "cli/options/command.hpp"

namespace seedjudge::cli {

/// What the last word of a command line may become, going by the commands' descriptions. None means a file's name.
std::vector<std::string> completions_of(std::string_view line, std::span<const Command> commands);

}  // namespace seedjudge::cli
