#include "arena/folder/solver_folder.hpp"

#include "arena/folder/build.hpp"
#include "arena/folder/exclusions.hpp"
#include "arena/folder/unseen.hpp"
#include "arena/resident/embedded.hpp"
#include "arena/sandbox/needs/needs.hpp"
#include "common/error.hpp"
#include "common/output_file.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"

namespace seedjudge {
namespace {

namespace fs = std::filesystem;

constexpr const char* build_log_name = "build-log";

/// Whether it is a plain file, and no link leads out of the folder to it.
bool holds_file(const fs::path& folder, const fs::path& name) {
  std::error_code missing;
  const fs::path file = fs::canonical(folder / name, missing);
  return is_regular_file(file, missing) && sandbox::is_within(file, fs::canonical(folder, missing));
}

void require_entry_file(const SolverFolder& solver) {
  const SolverManifest& manifest = solver.manifest;
  const auto* library = std::get_if<SolverManifest::Library>(&manifest.entry);
  const auto* function = std::get_if<SolverManifest::Function>(&manifest.entry);
  if (library == nullptr && function == nullptr) return;
  const fs::path& file = library != nullptr ? library->file : function->file;
  if (!holds_file(solver.built, file))
    throw format_error(ErrorCode::file_not_found, (solver.source / folder::manifest_name).native(),
                       formatted("{} no file {}{}", manifest.build ? "the build left" : "the folder has",
                                 quote(file.native()), folder::why_unseen(file.native(), solver.source, solver.built)),
                       manifest.entry_line);
}

void add_library_host(const fs::path& built) {
  const fs::path host = built / resident::library_host_name;
  fs::remove_all(host);  // The build may have left a link there.
  write_file(host, resident::library_host_bytes());
  fs::permissions(host, fs::perms::owner_exec, fs::perm_options::add);
}

}  // namespace

std::string SolverFolder::build_log() const {
  constexpr std::size_t enough_bytes = 1 << 16;
  return sandbox::start_of(built.parent_path() / build_log_name, enough_bytes);
}

SolverManifest manifest_in(const fs::path& folder, std::string_view challenge) {
  const fs::path file = folder / folder::manifest_name;
  std::error_code ignored;
  if (!is_directory(folder, ignored))
    throw InputError{exists(folder, ignored) ? ErrorCode::not_a_folder : ErrorCode::file_not_found,
                     formatted("{} is not a folder; a solver's name with a / is that of a folder with a solver.ini",
                               quote(folder.native())),
                     folder.native()};
  if (!holds_file(folder, folder::manifest_name))
    throw format_error(
        ErrorCode::file_not_found, file.native(),
        "the folder has no such file; 'seedjudge new solver CHALLENGE DIR --kind KIND' writes an example");
  SolverManifest manifest = folder::read_manifest(file);
  if (manifest.challenge != lower_case(challenge))
    throw format_error(ErrorCode::conflicting_options, file.native(),
                       formatted("this solver is for {}, not for {}", quote(manifest.challenge), challenge),
                       manifest.challenge_line);
  return manifest;
}

SolverFolder build_solver_folder(const fs::path& folder, SolverManifest manifest, const Isolation& isolation,
                                 const BuildLimits& limits) {
  folder::note_redirected_streams();
  const folder::Source source{folder, isolation.hidden};
  // Without a sandbox, a solver could write to its copy.
  Sha256 key;
  key.add_array(source.hash().bytes).add_number(isolation.sandboxed);
  if (manifest.build) key.add_text(*manifest.build).add_array(folder::build_circumstances(manifest, isolation).bytes);
  const bool is_library = std::holds_alternative<SolverManifest::Library>(manifest.entry);
  if (is_library) key.add_text(resident::library_host_bytes());
  const auto slot = std::make_shared<const folder::CacheSlot>(key.finish());
  slot->fill_once([&] {
    if (manifest.build)
      write_file(slot->path() / build_log_name, folder::build(source, manifest, isolation, slot->files(), limits));
    else
      source.share_to(slot->files());
    if (is_library) add_library_host(slot->files());
  });
  source.remember_in(*slot, /*is_plain_copy=*/!manifest.build);

  SolverFolder solver{folder, std::move(manifest), source.hash(), slot->files(), slot};
  require_entry_file(solver);
  return solver;
}

}  // namespace seedjudge
