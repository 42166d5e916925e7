#pragma once

#include <filesystem>
#include <span>

#include "challenges/hypergraph/instance.hpp"
#include "common/settings.hpp"
#include "common/system/threads.hpp"

// Builds an instance from the user's files or arrays and the track keys.
namespace seedjudge::hypergraph {

std::vector<SettingSpec> input_track_keys();

/// `files` holds the hypergraph and optionally a fix file. Throws InputError. The balance keys are checked before these
/// files are read.
Instance load_instance(const Settings& track, std::span<const std::filesystem::path> files, ThreadPool& threads);

}  // namespace seedjudge::hypergraph
