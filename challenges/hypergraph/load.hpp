#pragma once

#include <filesystem>
#include <span>

#include "challenges/hypergraph/instance.hpp"
#include "common/settings.hpp"

// From the user's files and track keys to an instance.
namespace seedjudge::hypergraph {

std::vector<SettingSpec> input_track_keys();

/// Whether the name ends in .graph or .metis, before any .gz.
bool has_metis_name(const std::filesystem::path& file);

/// `files` are the hypergraph and perhaps a fix file. Throws InputError, for a bad track before any file is read.
Instance load_instance(const Settings& track, std::span<const std::filesystem::path> files);

}  // namespace seedjudge::hypergraph
