#include "challenges/handout.hpp"

namespace seedjudge {
namespace {

using WriteHandout = std::function<Handout(const AnyInstance&, const HandoutRequest&)>;

std::map<std::string_view, WriteHandout>& handout_writers() {
  static std::map<std::string_view, WriteHandout> writers;
  return writers;
}

}  // namespace

Handout write_handout(const AnyChallenge& challenge, const AnyInstance& instance, const HandoutRequest& request) {
  if (const auto own = handout_writers().find(challenge.name()); own != handout_writers().end())
    return own->second(instance, request);
  Handout handout{{{"instance", "instance.txt"}}, "solution.txt"};
  challenge.write_instance(instance, request.folder / handout.inputs["instance"], request.context);
  return handout;
}

void register_handout(std::string_view challenge, WriteHandout write) {
  handout_writers()[challenge] = std::move(write);
}

}  // namespace seedjudge
