#pragma once

#include "common/system/threads.hpp"

namespace seedjudge::kronecker {

using seedjudge::share_out;

}  // namespace seedjudge::kronecker
