#include "arena/challenge/folder_challenge.hpp"

#include <array>
#include <fstream>

#include "arena/folder/exclusions.hpp"
#include "common/files/input_file.hpp"
#include "common/output_file.hpp"
#include "common/text/format.hpp"

namespace seedjudge::challenge_folder {
namespace {

Manifest manifest_of(const std::filesystem::path& root) {
  std::error_code ignored;
  if (!is_directory(root, ignored))
    throw InputError{
        exists(root, ignored) ? ErrorCode::not_a_folder : ErrorCode::file_not_found,
        formatted("{} is not a folder; a challenge's name with a / is that of a folder with a challenge.ini",
                  quote(root.native())),
        root.native()};
  const std::filesystem::path file = root / folder::challenge_manifest_name;
  // The folder's hash would not cover what a link leads to.
  if (!is_regular_file(symlink_status(file, ignored)))
    throw format_error(ErrorCode::file_not_found, file.native(),
                       "the folder has no such plain file; 'seedjudge new challenge DIR --language python' writes one");
  if (exists(root / folder::manifest_name, ignored))
    throw format_error(ErrorCode::conflicting_options, (root / folder::manifest_name).native(),
                       "a solver may not see its challenge's files, so it needs a folder of its own");
  return read_manifest(file);
}

void require_modest_size(std::size_t bytes, std::string_view file) {
  if (bytes > max_content_bytes)
    throw format_error(ErrorCode::limit_exceeded, file, formatted("past the limit of {} bytes", max_content_bytes));
}

/// InputFile would take bytes that happen to look compressed for what they decompress to.
std::string exact_bytes_of(const std::filesystem::path& file) {
  require_readable(file);
  std::ifstream stream{file == "-" ? "/dev/stdin" : file, std::ios::binary};
  std::string bytes;
  for (std::array<char, 1 << 16> piece; stream;) {
    stream.read(piece.data(), piece.size());
    bytes.append(piece.data(), stream.gcount());
    require_modest_size(bytes.size(), file.native());
  }
  if (!stream.eof()) throw_file_error("read", file.native());
  return bytes;
}

}  // namespace

FolderChallenge::FolderChallenge(const Path& folder, bool sandboxed)
    : programs_{folder, manifest_of(folder), sandboxed} {
  const Manifest& manifest = programs_.manifest();
  const Path root = canonical(folder);
  info_ = {.summary = manifest.summary,
           .ranking = manifest.scoring.ranking,
           .better = manifest.scoring.better,
           .standard_tracks = manifest.standard_tracks,
           .seeded_keys = manifest.specs(),
           .worst_seeded_quality = manifest.scoring.worst,
           .folder = ChallengeFolder{root, programs_.hash()}};
  if (manifest.solver) info_.folder->solver = root / *manifest.solver;
}

void FolderChallenge::check_track(const Settings& track, const std::optional<Seed>& seed) const {
  std::ignore = programs_.manifest().canonical(track);
  if (!seed)
    throw InputError{ErrorCode::missing_seed,
                     formatted("a generated instance of {} needs a seed: add --seed with any text", name())};
}

AnyInstance FolderChallenge::generate(const Settings& track, const std::optional<Seed>& seed,
                                      const Context& context) const {
  check_track(track, seed);
  return AnyInstance::holding(programs_.generate(track, *seed, context.progress));
}

AnyInstance FolderChallenge::load(const Settings& /*track*/, std::span<const Path> files,
                                  const Context& /*context*/) const {
  if (files.size() != 1)
    throw InputError{ErrorCode::unexpected_argument,
                     formatted("{} takes one file, but was given {}", name(), files.size())};
  // A script may well take a missing secret for an empty one, and then accept what is wrong.
  if (const std::string& verifier = programs_.manifest().verifier.command;
      verifier.find("{secret}") != std::string::npos || verifier.find("SEEDJUDGE_SECRET") != std::string::npos)
    throw InputError{ErrorCode::unsupported,
                     formatted("the verifier of {} needs its generator's secret, so it takes no --input", name())};
  Instance instance{.content = read(files.front()), .file = files.front()};
  if (instance.content.empty()) throw format_error(ErrorCode::empty_file, instance.file, "it is empty");
  return AnyInstance::holding(std::move(instance));
}

Description FolderChallenge::describe(const AnyInstance& instance, const Context& /*context*/) const {
  const auto& [content, secret, track, file] = instance.as<Instance>();
  Sha256 hash;
  hash.add_text("seedjudge/folder-instance/1").add_array(programs_.hash().bytes);
  hash.add_number(std::uint64_t{content.size()}).add_text(content);
  if (secret) hash.add_number(std::uint64_t{secret->size()}).add_text(*secret);
  return {track, hash.finish(), {count_fact("instance_bytes", content.size())}};
}

void FolderChallenge::write_instance(const AnyInstance& instance, const Path& file, const Context& /*context*/) const {
  write(instance.as<Instance>().content, file);
}

AnySolution FolderChallenge::read_solution(const AnyInstance& /*instance*/, const Path& file,
                                           const Context& /*context*/) const try {
  return AnySolution::holding(read(file));
} catch (const FormatError& error) {
  throw MalformedSolution{error};
}

void FolderChallenge::write_solution(const AnySolution& solution, const Path& file, const Context& /*context*/) const {
  write(solution.as<std::string>(), file);
}

Digest FolderChallenge::hash_solution(const AnySolution& solution, const Context& /*context*/) const {
  return Sha256{}.add_text("seedjudge/folder-solution/1").add_text(solution.as<std::string>()).finish();
}

Verdict FolderChallenge::verify(const AnyInstance& instance, const AnySolution& solution, const Seed& /*entropy*/,
                                const Context& context) const {
  return programs_.verify(instance.as<Instance>(), solution.as<std::string>(), context.progress);
}

std::string FolderChallenge::read(const Path& file) const {
  if (programs_.manifest().is_binary) return exact_bytes_of(file);
  const InputFile input{file};
  require_modest_size(input.bytes().size(), input.name());
  return plain_text_of(input.bytes(), input.name());
}

void FolderChallenge::write(std::string_view content, const Path& file) const {
  OutputFile output{file, programs_.manifest().is_binary ? OutputFile::Compress::never : OutputFile::Compress::by_name};
  output.write(content);
  output.commit();
}

void FolderChallenge::refuse_sharding() const {
  throw InputError{ErrorCode::unsupported, formatted("{} cannot be cut into shards", name())};
}

}  // namespace seedjudge::challenge_folder
