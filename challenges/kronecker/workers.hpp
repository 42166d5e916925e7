#pragma once

#include "common/share_out.hpp"

namespace seedjudge::kronecker {

using seedjudge::share_out;

}  // namespace seedjudge::kronecker
