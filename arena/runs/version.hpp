#pragma once

namespace seedjudge::runs {

const char* program_version();

}  // namespace seedjudge::runs
