#include "challenges/output_check.hpp"

#include <map>

namespace seedjudge {
namespace {

std::map<std::string_view, OutputCheck>& output_checks() {
  static std::map<std::string_view, OutputCheck> checks;
  return checks;
}

}  // namespace

void check_output(const AnyChallenge& challenge, const AnyInstance& instance, const std::filesystem::path& file) {
  if (const auto own = output_checks().find(challenge.name()); own != output_checks().end())
    own->second(instance, file);
}

void register_output_check(std::string_view challenge, OutputCheck check) {
  output_checks()[challenge] = std::move(check);
}

}  // namespace seedjudge
