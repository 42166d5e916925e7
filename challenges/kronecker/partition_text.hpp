#pragma once

#include "challenges/kronecker/partitions.hpp"
#include "common/text_reader.hpp"

namespace seedjudge::kronecker {

/// Takes what is left of the reader's line, without a comment or a spreadsheet's empty cells at its end.
std::string_view rest_of_line(TextReader& reader);

/// Whether a word is the `mark` of a format, such as kronecker-table/1, in any letter case. The mark of another version
/// is a fault of the reader's line.
bool is_mark(std::string_view word, std::string_view mark, const TextReader& reader);

/// Three partitions of one number, as people type them: `3,1`, `[3, 1]`, `(2^2,1)`, `"2 2"`. Faults are blamed on the
/// reader's line.
Triple parse_triple(std::string_view text, const TextReader& reader);

}  // namespace seedjudge::kronecker
