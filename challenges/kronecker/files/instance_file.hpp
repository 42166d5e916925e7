#pragma once

#include <filesystem>

#include "challenges/kronecker/jobs.hpp"
#include "common/context.hpp"

namespace seedjudge::kronecker {

/// The canonical text, which `read_instance` takes and the instance's hash covers.
std::string instance_text(const Instance& instance);

/// One file of text, or the published kernel's files. If `n` is given, the instance must be of that n.
Instance read_instance(std::span<const std::filesystem::path> paths, std::optional<int> n, const Context& context);
/// The name decides: z_inv*.bin and other .bin files are the published kernel's, and anything else is text.
void write_instance_file(const Instance& instance, const std::filesystem::path& path, const Context& context);

}  // namespace seedjudge::kronecker
