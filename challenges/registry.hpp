#pragma once

#include <memory>
#include <string_view>
#include <vector>

#include "challenges/any_challenge.hpp"

namespace seedjudge {

void register_challenge(std::unique_ptr<const AnyChallenge> challenge);
/// By name.
std::vector<const AnyChallenge*> all_challenges();
/// Throws InputError with a suggestion if there is none of that name.
const AnyChallenge& find_challenge(std::string_view name);

/// A constant of this type at namespace scope adds a challenge to the program.
template <Challenge C>
struct ChallengeRegistration {
  ChallengeRegistration() { register_challenge(std::make_unique<ErasedChallenge<C>>()); }
};

}  // namespace seedjudge
