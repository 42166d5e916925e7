#pragma once

#include <functional>
#include <map>

#include "challenges/any_challenge.hpp"

// How an instance is handed to a solver from outside.
namespace seedjudge {

/// The files are named within one folder.
struct Handout {
  std::map<std::string, std::string> inputs;      ///< By the name of their placeholder, of which "instance" is one.
  std::string solution;                           ///< What the answer is to be called.
  std::map<std::string, std::string> parameters;  ///< Those that the track and the facts leave out at times.
};

struct HandoutRequest {
  std::filesystem::path folder;
  bool binary = false;  ///< Use the challenge's binary format, if it has one.
  const Context& context;
};

/// Unless the challenge has registered a way of its own, `write_instance` writes instance.txt.
Handout write_handout(const AnyChallenge& challenge, const AnyInstance& instance, const HandoutRequest& request);

void register_handout(std::string_view challenge, std::function<Handout(const AnyInstance&, const HandoutRequest&)>);

/// A constant of this type at namespace scope is for a challenge with several input files, or names that matter.
template <Challenge C>
struct HandoutRegistration {
  explicit HandoutRegistration(Handout (*write)(const typename C::Instance&, const HandoutRequest&)) {
    register_handout(C::name, [write](const AnyInstance& instance, const HandoutRequest& request) {
      return write(instance.as<typename C::Instance>(), request);
    });
  }
};

}  // namespace seedjudge
