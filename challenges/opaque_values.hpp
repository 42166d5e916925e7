#pragma once

#include "common/opaque.hpp"

namespace seedjudge {

using AnyInstance = Opaque<struct InstanceRole>;
using AnySolution = Opaque<struct SolutionRole>;

}  // namespace seedjudge
