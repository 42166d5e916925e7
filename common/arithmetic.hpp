#pragma once

#include <cstddef>

#include "common/host_device.hpp"

namespace seedjudge {

template <class Count>
SEEDJUDGE_HOST_DEVICE constexpr Count divide_up(Count count, std::size_t by) {
  return static_cast<Count>((count + by - 1) / by);
}

}  // namespace seedjudge
