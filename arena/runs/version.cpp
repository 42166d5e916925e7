#include "arena/runs/version.hpp"

namespace seedjudge::runs {

const char* program_version() { return SEEDJUDGE_VERSION; }

}  // namespace seedjudge::runs
