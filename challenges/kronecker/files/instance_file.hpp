#pragma once

#include <filesystem>

#include "challenges/kronecker/jobs.hpp"
#include "common/context.hpp"

namespace seedjudge::kronecker {

/// The canonical text, which `read_instance` takes and the instance's hash covers.
std::string instance_text(const Instance& instance);

/// Reads one text file, or the binary files of published_files.hpp. If `n` is given, the instance must have that n.
Instance read_instance(std::span<const std::filesystem::path> paths, std::optional<int> n, const Context& context);
/// A name that ends in .bin selects a format of published_files.hpp: z_inv if the name contains that, and otherwise the
/// character table. Any other name selects text.
void write_instance_file(const Instance& instance, const std::filesystem::path& path, const Context& context);

}  // namespace seedjudge::kronecker
