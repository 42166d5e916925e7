#pragma once

#include <filesystem>

#include "common/report/html.hpp"

namespace seedjudge::contest {

inline constexpr std::size_t max_statement_bytes = 256 << 10;
inline constexpr std::size_t max_statement_html_bytes = 4 << 20;
inline constexpr std::size_t max_statement_depth = 32;

/// What the organiser has to say of a contest or a board.
struct Statement {
  std::string markdown;
  pages::Html html;  ///< HTML in the Markdown stays text, and only links to pages and mail addresses are links.
};

/// Throws InputError.
Statement read_statement(const std::filesystem::path& file);

}  // namespace seedjudge::contest
