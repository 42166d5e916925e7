#pragma once

#include <filesystem>
#include <span>

#include "challenges/hypergraph/instance.hpp"
#include "common/settings.hpp"
#include "common/system/threads.hpp"

// From the user's files or arrays, and track keys, to an instance.
namespace seedjudge::hypergraph {

std::vector<SettingSpec> input_track_keys();

/// `files` are the hypergraph and perhaps a fix file. Throws InputError, for a bad track before they are read.
Instance load_instance(const Settings& track, std::span<const std::filesystem::path> files, ThreadPool& threads);

}  // namespace seedjudge::hypergraph
