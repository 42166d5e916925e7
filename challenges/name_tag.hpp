#pragma once

#include <filesystem>
#include <string>

#include "challenges/challenge.hpp"

namespace seedjudge {

/// What a copy of an input must have in its name, before the extensions, to be read as the original is.
std::string name_tag(std::string_view challenge, const std::filesystem::path& file);

/// Returns letters, digits and underscores.
using NameTag = std::string (*)(const std::filesystem::path&);
void register_name_tag(std::string_view challenge, NameTag tag);

/// A constant of this type at namespace scope is for a challenge that reads more of a file's name than its extensions.
template <Challenge C>
struct NameTagRegistration {
  explicit NameTagRegistration(NameTag tag) { register_name_tag(C::name, tag); }
};

}  // namespace seedjudge
