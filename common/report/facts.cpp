#include "common/report/facts.hpp"

#include "common/text/format.hpp"

namespace seedjudge {

Fact count_fact(std::string name, __uint128_t count) {
  if (count <= std::uint64_t{1} << 53) return {std::move(name), static_cast<std::int64_t>(count)};
  return {std::move(name), formatted("{}", count)};
}

}  // namespace seedjudge
