#include "challenges/name_tag.hpp"

#include <map>

namespace seedjudge {
namespace {

std::map<std::string_view, NameTag>& name_tags() {
  static std::map<std::string_view, NameTag> tags;
  return tags;
}

}  // namespace

std::string name_tag(std::string_view challenge, const std::filesystem::path& file) {
  const auto own = name_tags().find(challenge);
  return own == name_tags().end() ? "" : own->second(file);
}

void register_name_tag(std::string_view challenge, NameTag tag) { name_tags()[challenge] = tag; }

}  // namespace seedjudge
