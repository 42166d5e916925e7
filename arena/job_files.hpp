#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "common/settings.hpp"

namespace seedjudge {

std::vector<std::filesystem::path> files_named_in(const Settings& settings, std::span<const SettingSpec> specs);

/// Finds out before the work what would otherwise fail after it: an input that cannot be read, standard input named
/// twice, an output that cannot be written or that `guard_output` refuses.
void check_job_files(std::span<const std::filesystem::path> inputs, const std::optional<std::filesystem::path>& output);

}  // namespace seedjudge
