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

/// A file name that makes `write_solution` use the challenge's smallest and quickest format.
std::string compact_solution_name(const AnyChallenge& challenge);

using WriteHandout = std::function<Handout(const AnyInstance&, const HandoutRequest&)>;
void register_handout(std::string_view challenge, WriteHandout write, std::string compact_name);

/// A constant of this type at namespace scope is for a challenge with several input files, or names that matter.
template <Challenge C>
struct HandoutRegistration {
  explicit HandoutRegistration(Handout (*write)(const typename C::Instance&, const HandoutRequest&),
                               std::string compact_name = "solution.txt") {
    const auto write_any = [write](const AnyInstance& instance, const HandoutRequest& request) {
      return write(instance.as<typename C::Instance>(), request);
    };
    register_handout(C::name, write_any, std::move(compact_name));
  }
};

}  // namespace seedjudge
