#pragma once

#include "cli/options/command.hpp"

namespace seedjudge::cli {

/// The completions of a command line's last word, from the commands' descriptions. If there are none, the shell
/// completes a file name.
std::vector<std::string> completions_of(std::string_view line, std::span<const Command> commands);

}  // namespace seedjudge::cli
