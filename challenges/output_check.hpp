#pragma once

#include <functional>

#include "challenges/any_challenge.hpp"

namespace seedjudge {

/// Throws, before any solving, the InputError that `write_solution` would give for a file of this name.
void check_output(const AnyChallenge& challenge, const AnyInstance& instance, const std::filesystem::path& file);

using OutputCheck = std::function<void(const AnyInstance&, const std::filesystem::path&)>;
void register_output_check(std::string_view challenge, OutputCheck check);

/// A constant of this type at namespace scope is for a challenge with a format that cannot hold every solution.
template <Challenge C>
struct OutputCheckRegistration {
  explicit OutputCheckRegistration(void (*check)(const typename C::Instance&, const std::filesystem::path&)) {
    register_output_check(C::name, [check](const AnyInstance& instance, const std::filesystem::path& file) {
      check(instance.as<typename C::Instance>(), file);
    });
  }
};

}  // namespace seedjudge
