#pragma once

#include <filesystem>
#include <optional>

#include "challenges/kronecker/jobs.hpp"
#include "common/context.hpp"
#include "common/files/input_file.hpp"

// The published double-precision kernel's `char_table_n<N>.bin` and `z_inv_n<N>.bin`: little-endian, with no header.
namespace seedjudge::kronecker {

/// The layout's rows of the character table, row by row. Throws InputError if one overflows int64.
Array<std::int64_t> int64_table(const Layout& layout, const Context& context);
/// 1 / z for each class.
std::vector<double> inverse_centralisers(int n);

/// Whether the bytes begin as one of the two files does.
bool is_published_file(std::string_view bytes);
/// Takes a character table, with or without its z_inv. Throws FormatError unless every entry is right.
TableJob import_published(std::span<const InputFile> files, const Context& context);

void write_char_table(const Layout& layout, const std::filesystem::path& path, const Context& context);
void write_z_inv(int n, const std::filesystem::path& path);

}  // namespace seedjudge::kronecker
