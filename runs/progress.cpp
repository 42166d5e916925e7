#include "runs/progress.hpp"

#include <algorithm>
#include <cmath>

#include "common/text/format.hpp"

namespace seedjudge::runs {

void WarningsOnly::warn(std::string_view message) {
  constexpr std::size_t most = 20;
  const std::lock_guard lock{mutex_};
  if (told_.size() < most && told_.emplace(message).second) outer.warn(message);
}

std::string rough_duration(Seconds time) {
  const auto seconds = static_cast<std::uint64_t>(std::ceil(std::clamp(time.count(), 0.0, 1e12)));
  const std::uint64_t minutes = (seconds + 30) / 60;
  if (seconds < 100) return formatted("{} s", seconds);
  if (minutes < 100) return formatted("{} min", minutes);
  return formatted("{} h {} min", minutes / 60, minutes % 60);
}

}  // namespace seedjudge::runs
