#pragma once

#include <filesystem>

#include "challenges/kronecker/jobs.hpp"
#include "common/context.hpp"
#include "common/settings.hpp"

namespace seedjudge::kronecker {

/// From the keys n, rows and bands.
TableJob table_job_of(const Settings& track);

/// In canonical spelling.
std::string track_of(const Instance& instance);
/// The canonical text, which `read_instance` takes and the instance's hash covers.
std::string instance_text(const Instance& instance);

/// One file of text, or the published kernel's files. If `n` is given, the instance must be of that n.
Instance read_instance(std::span<const std::filesystem::path> paths, std::optional<int> n, const Context& context);
/// The name decides: z_inv*.bin and other .bin files are the published kernel's, and anything else is text.
void write_instance_file(const Instance& instance, const std::filesystem::path& path, const Context& context);

/// In lower case, and without a .gz after it.
std::string extension_of(const std::filesystem::path& path);

}  // namespace seedjudge::kronecker
