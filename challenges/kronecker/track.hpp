#pragma once

#include <string>

#include "challenges/kronecker/jobs.hpp"
#include "common/settings.hpp"

namespace seedjudge::kronecker {

/// From the keys n, rows and bands.
TableJob table_job_of(const Settings& track);

/// In canonical spelling.
std::string track_of(const Instance& instance);

}  // namespace seedjudge::kronecker
