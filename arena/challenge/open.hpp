#pragma once

#include <filesystem>
#include <string>

#include "challenges/any_challenge.hpp"

// Finding a challenge, whether it is linked into the program or is a folder. Any thread may call these functions, and
// what they return lives for the rest of the process.
namespace seedjudge {

/// What becomes of a folder's programs on a machine that has no sandbox. Elsewhere they always run in one.
enum class WithoutSandbox { refuse, trust };

/// The challenge that a user names: a linked one, or with a / a folder, which is relative to `base`. A folder is copied
/// and built here, so later edits take effect only in what a later call returns. This lets the folder's programs run,
/// so never pass a name that came from a server or a stored run. Throws InputError or MachineError.
const AnyChallenge& open_challenge(const std::string& name, const std::filesystem::path& base = {},
                                   WithoutSandbox without_sandbox = WithoutSandbox::refuse);

/// The challenge that has this `AnyChallenge::identity`, among the linked ones and the folders that have been opened.
/// It opens nothing, so `identity` may come from anywhere. Throws an InputError that names the folder's hash.
const AnyChallenge& identified_challenge(const std::string& identity);

/// Whether the generator has left its verifier a secret, which anyone with the folder and the seed can work out.
bool has_secret(const AnyChallenge& challenge, const AnyInstance& instance);

}  // namespace seedjudge
