#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "challenges/any_challenge.hpp"

namespace seedjudge {

void register_challenge(std::unique_ptr<const AnyChallenge> challenge);
/// Sorted by name.
std::vector<const AnyChallenge*> all_challenges();
/// Returns the challenges in the order that examples use. Those ranked by quality come first, because a first solve
/// then gives the user a score to beat.
std::vector<const AnyChallenge*> example_challenges();
/// Throws InputError with a suggestion if there is none of that name.
const AnyChallenge& find_challenge(std::string_view name);

/// A constant of this type at namespace scope adds a challenge to the program.
template <Challenge C>
struct ChallengeRegistration {
  ChallengeRegistration() { register_challenge(std::make_unique<ErasedChallenge<C>>()); }
};

}  // namespace seedjudge
