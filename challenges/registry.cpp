#include "challenges/registry.hpp"

#include <algorithm>
#include <map>
#include <stdexcept>

#include "common/text/format.hpp"

namespace seedjudge {
namespace {

std::map<std::string_view, std::unique_ptr<const AnyChallenge>>& registry() {
  static std::map<std::string_view, std::unique_ptr<const AnyChallenge>> challenges;
  return challenges;
}

}  // namespace

void register_challenge(std::unique_ptr<const AnyChallenge> challenge) {
  const std::string_view name = challenge->name();
  if (!registry().emplace(name, std::move(challenge)).second)
    throw std::logic_error{formatted("two challenges are named {}", name)};
}

std::vector<const AnyChallenge*> all_challenges() {
  std::vector<const AnyChallenge*> challenges;
  for (const auto& [name, challenge] : registry()) challenges.push_back(challenge.get());
  return challenges;
}

std::vector<const AnyChallenge*> example_challenges() {
  std::vector<const AnyChallenge*> challenges = all_challenges();
  std::stable_partition(challenges.begin(), challenges.end(),
                        [](const AnyChallenge* challenge) { return challenge->info().ranking == Ranking::quality; });
  return challenges;
}

const AnyChallenge& find_challenge(std::string_view name) {
  std::vector<std::string> known;
  for (const auto& [known_name, challenge] : registry()) {
    if (known_name == lower_case(name)) return *challenge;
    known.emplace_back(known_name);
  }
  throw InputError{ErrorCode::unknown_challenge, unknown_name("challenge", name, known)};
}

}  // namespace seedjudge
