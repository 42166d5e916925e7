#include "challenges/handout.hpp"

namespace seedjudge {
namespace {

struct OwnHandout {
  WriteHandout write;
  std::string compact_name;
};

std::map<std::string_view, OwnHandout>& handout_writers() {
  static std::map<std::string_view, OwnHandout> writers;
  return writers;
}

}  // namespace

Handout write_handout(const AnyChallenge& challenge, const AnyInstance& instance, const HandoutRequest& request) {
  if (const auto own = handout_writers().find(challenge.name()); own != handout_writers().end())
    return own->second.write(instance, request);
  Handout handout{{{"instance", "instance.txt"}}, "solution.txt"};
  challenge.write_instance(instance, request.folder / handout.inputs["instance"], request.context);
  return handout;
}

std::string compact_solution_name(const AnyChallenge& challenge) {
  const auto own = handout_writers().find(challenge.name());
  return own == handout_writers().end() ? "solution.txt" : own->second.compact_name;
}

void register_handout(std::string_view challenge, WriteHandout write, std::string compact_name) {
  handout_writers()[challenge] = {std::move(write), std::move(compact_name)};
}

}  // namespace seedjudge
