#include "arena/challenge/open.hpp"

#include <mutex>

#include "arena/challenge/folder_challenge.hpp"
#include "arena/folder/exclusions.hpp"
#include "arena/sandbox/sandbox.hpp"
#include "challenges/registry.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge {
namespace {

struct OpenFolders {
  struct Entry {
    std::unique_ptr<const AnyChallenge> challenge;
    bool sandboxed;
  };

  std::mutex mutex;
  std::vector<Entry> entries;  ///< The oldest first.
};

/// It is never destroyed, because other threads may be judging while the process exits.
OpenFolders& open_folders() {
  static auto* const folders = new OpenFolders;
  return *folders;
}

const AnyChallenge& linked_challenge(const std::string& name, const std::filesystem::path& base) try {
  return find_challenge(name);
} catch (const InputError& error) {
  if (std::error_code ignored; !exists(base / name / folder::challenge_manifest_name, ignored)) throw;
  throw InputError{error, formatted("{}; for the folder of that name, write {}/", error.what(), name)};
}

}  // namespace

const AnyChallenge& open_challenge(const std::string& name, const std::filesystem::path& base,
                                   WithoutSandbox without_sandbox) {
  if (!names_folder(name)) return linked_challenge(name, base);
  const bool sandboxed = without_sandbox == WithoutSandbox::refuse || !why_no_sandbox();
  auto opened = std::make_unique<const challenge_folder::FolderChallenge>(base / name, sandboxed);

  auto& [mutex, entries] = open_folders();
  const std::lock_guard lock{mutex};
  for (const OpenFolders::Entry& entry : entries)
    if (entry.challenge->identity() == opened->identity() && entry.sandboxed == sandboxed &&
        entry.challenge->info().folder->path == opened->info().folder->path)
      return *entry.challenge;
  entries.push_back({std::move(opened), sandboxed});
  return *entries.back().challenge;
}

const AnyChallenge& identified_challenge(const std::string& identity) {
  const std::string name = challenge_name_in(identity);
  if (name == identity) return find_challenge(name);

  auto& [mutex, entries] = open_folders();
  const std::lock_guard lock{mutex};
  std::string remedy = "if you have that folder and trust it, give it with --challenge DIR";
  for (const OpenFolders::Entry& entry : entries) {
    if (entry.challenge->identity() == identity) return *entry.challenge;
    if (const ChallengeFolder& other = *entry.challenge->info().folder; entry.challenge->name() == name)
      remedy = formatted("{} has the hash {}, so its files differ", other.path.native(), other.hash.hex());
  }
  throw InputError{ErrorCode::unknown_challenge,
                   formatted("this needs the challenge folder {} with the hash {}; {}", quote(name),
                             printable(challenge_hash_in(identity).substr(0, 2 * sizeof(Digest))), remedy)};
}

bool has_secret(const AnyChallenge& challenge, const AnyInstance& instance) {
  return challenge.info().folder && instance.as<challenge_folder::Instance>().secret;
}

}  // namespace seedjudge
