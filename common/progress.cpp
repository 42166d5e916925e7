#include "common/progress.hpp"

namespace seedjudge {

void Progress::update(std::string_view /*activity*/, double /*fraction*/) {}
void Progress::warn(std::string_view /*message*/) {}

Progress& Progress::silent() {
  static Progress nobody;
  return nobody;
}

}  // namespace seedjudge
