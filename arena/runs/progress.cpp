#include "arena/runs/progress.hpp"

#include <algorithm>
#include <cmath>

#include "common/text.hpp"

namespace seedjudge::runs {

void WarningsOnly::warn(std::string_view message) {
  constexpr std::size_t most = 20;
  const std::lock_guard lock{mutex_};
  if (told_.size() < most && told_.emplace(message).second) outer_.warn(message);
}

std::string rough_duration(Seconds time) {
  const auto seconds = static_cast<std::uint64_t>(std::ceil(std::clamp(time.count(), 0.0, 1e12)));
  const std::uint64_t minutes = (seconds + 30) / 60;
  if (seconds < 100) return concat(seconds, " s");
  if (minutes < 100) return concat(minutes, " min");
  return concat(minutes / 60, " h ", minutes % 60, " min");
}

}  // namespace seedjudge::runs
