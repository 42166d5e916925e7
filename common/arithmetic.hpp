#pragma once

#include <cstddef>

#include "common/host_device.hpp"

namespace seedjudge {

SEEDJUDGE_HOST_DEVICE constexpr std::size_t divide_up(std::size_t count, std::size_t by) {
  return (count + by - 1) / by;
}

}  // namespace seedjudge
