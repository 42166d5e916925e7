#include "runs/store/merge.hpp"

#include <algorithm>

#include "common/files/descriptor.hpp"
#include "common/files/file_name.hpp"
#include "common/report/facts.hpp"
#include "common/text/format.hpp"
#include "runs/audit/instances.hpp"
#include "runs/audit/recheck.hpp"
#include "runs/store/tar.hpp"
#include "runs/store/writer.hpp"

namespace seedjudge::runs {
namespace {

struct Origin {
  const StoredRun* part;
  std::size_t position;
};

/// The first part that has the unit's solution, or else the first that has its record.
std::optional<Origin> origin_of(std::span<const StoredRun> parts, std::uint64_t unit) {
  std::optional<Origin> best;
  for (const StoredRun& part : parts) {
    const auto position = part.position_of(unit);
    if (!position) continue;
    if (best && best->part->leaf(best->position) != part.leaf(*position))
      throw InputError{ErrorCode::results_disagree,
                       formatted("{} and {} disagree on {} {}", best->part->path().native(), part.path().native(),
                                 part.job().unit_noun(), unit)};
    if (!best || (part.has_solution(*position) && !best->part->has_solution(best->position))) best = {&part, *position};
  }
  return best;
}

/// A built-in solver may change with the program's build.
void require_one_build(std::span<const StoredRun> parts) {
  const StoredRun* first = nullptr;
  std::optional<std::string> build;
  for (const StoredRun& part : parts) {
    if (part.job().external || part.size() == 0) continue;
    const auto own = find_fact<std::string>(part.record(0).machine, "build");
    if (first == nullptr) std::tie(first, build) = std::pair{&part, own};
    if (own != build)
      throw InputError{
          ErrorCode::different_build,
          formatted("{} comes from another build of the program than {}, so their solvers may differ; run every part "
                    "with one build",
                    part.path().native(), first->path().native())};
  }
}

void require_one_whole_job(std::span<const StoredRun> parts) {
  const StoredRun& first = parts.front();
  for (const StoredRun& part : parts) {
    if (const auto differs = difference(part.job(), first.job()))
      throw InputError{ErrorCode::different_job, formatted("{} belongs to another job than {}: {}",
                                                           part.path().native(), first.path().native(), *differs)};
    part.require_intact();
  }
  bool whole = true;
  const std::string gaps = missing_units(first.job(), [&](std::uint64_t unit) {
    const bool present = origin_of(parts, unit).has_value();
    whole &= present;
    return present;
  });
  if (!whole) throw InputError{ErrorCode::run_incomplete, formatted("there is a gap: no part has {}", gaps)};
}

void copy_records(std::span<const StoredRun> parts, const std::filesystem::path& folder, const MergeOptions& options,
                  Progress& progress) {
  const Job& job = parts.front().job();
  claim_folder(folder, job);
  for (const KeptFile& file : job.files)
    write_copy(folder / file.name, [&](const ByteSink& sink) { parts.front().read_file(file, sink); });
  JournalWriter journal{folder, job};
  for (std::uint64_t index = 0; index < job.count; ++index) {
    progress.update("copying", static_cast<double>(index) / static_cast<double>(job.count));
    const std::uint64_t unit = job.unit_at(index);
    const auto [part, position] = origin_of(parts, unit).value();
    // Shards can be verified only together, so they all keep their solutions.
    if (job.kind == JobKind::sharded || !options.keeps_solution || options.keeps_solution(unit)) {
      journal.copy(*part, position);
      continue;
    }
    Record record = part->record(position);
    record.trace = {};  // A log may give away as much as a solution does.
    journal.add(std::move(record), std::nullopt);
  }
  journal.sync();
}

/// Nonces are verified in the parts, which may have solutions that the merged run leaves out.
void require_true_parts(std::span<const StoredRun> parts, const Context& context) {
  for (const StoredRun& part : parts)
    reverify_nonces(part, context, [&](std::uint64_t nonce) { return origin_of(parts, nonce)->part == &part; });
}

/// A part's own manifest, if it is also valid for the merged run.
std::optional<Manifest> standing_manifest(const StoredRun& merged, std::span<const StoredRun> parts) {
  for (const StoredRun& part : parts)
    if (part.manifest() && merged.fresh_manifest(part.manifest()->whole).details == part.manifest()->details)
      return part.manifest();
  return std::nullopt;
}

Manifest verified_manifest(const StoredRun& merged, std::span<const StoredRun> parts, const Context& context) {
  if (merged.job().kind == JobKind::batch) {
    require_true_parts(parts, context);
    return merged.fresh_manifest();
  }
  const Instances instances{merged, context};
  const auto [instance, description] = instances.of(0, context);
  Context judging = context;
  if (!merged.job().external) judging.recount = context.recount.or_self_check();
  return merged.fresh_manifest(
      judge_whole(merged, {instances.challenge(), instance, judging}, description.hash).record);
}

/// Results are always verified before they get a new manifest or a new signature.
Manifest manifest_for(const StoredRun& merged, std::span<const StoredRun> parts, const std::optional<SigningKey>& key,
                      const Context& context) {
  const std::optional<Manifest> standing = standing_manifest(merged, parts);
  Manifest manifest = standing ? *standing : verified_manifest(merged, parts, context);
  if (!key || is_signed_by(manifest, *key)) return manifest;
  if (standing && manifest.whole)
    reverify_whole(merged, *manifest.whole, context);
  else if (standing)
    require_true_parts(parts, context);
  manifest.signature = key->sign(manifest);
  return manifest;
}

}  // namespace

void require_no_loss(const std::filesystem::path& archive, const StoredRun& successor) {
  if (std::error_code ignored; !is_regular_file(archive, ignored) || files_in_tar(archive).empty()) return;
  const auto refuse = [&](std::string_view what) {
    throw InputError{ErrorCode::output_would_overwrite,
                     formatted("the output {} would overwrite {}; choose another name", archive.native(), what)};
  };
  std::optional<StoredRun> present;
  try {
    present.emplace(archive);
  } catch (const InputError&) {
    refuse("an archive");
  }
  const std::optional<Manifest>& manifest = present->manifest();
  if (!manifest || !successor.manifest() || manifest->statement() != successor.manifest()->statement())
    refuse("the archive of another run");
  const std::optional<Signature>& signature = successor.manifest()->signature;
  if (manifest->signature && (!signature || signature->value != manifest->signature->value))
    refuse("a signature that the new archive lacks");
  for (std::size_t i = 0; i < present->size(); ++i)
    if (const auto place = successor.position_of(present->unit(i));
        present->has_file(i) && !(place && successor.has_file(*place)))
      refuse("solutions that the new archive lacks");
}

Manifest merge_runs(std::span<const StoredRun> parts, const std::filesystem::path& out, const MergeOptions& options,
                    const Context& context) {
  if (parts.empty()) throw InputError{ErrorCode::missing_argument, "there is nothing to merge"};
  require_one_whole_job(parts);
  if (!options.mixes_builds) require_one_build(parts);
  const bool as_archive = lower_case(out.native()).ends_with(".tar");
  if (!as_archive && (compression_named(out) != Compression::none || names_unsupported_compression(out)))
    throw InputError{ErrorCode::bad_output_name,
                     formatted("cannot write {}: an archive of a run is a plain .tar", out.native())};
  if (!as_archive && holds_run(out))
    throw InputError{ErrorCode::output_would_overwrite,
                     formatted("{} holds a run already; choose a new or empty folder", out.native())};

  std::filesystem::path target = std::filesystem::weakly_canonical(std::filesystem::absolute(out));
  if (!target.has_filename()) target = target.parent_path();
  make_folder(target.parent_path());
  const TemporaryFolder scratch{target.parent_path()};
  const std::filesystem::path draft = scratch.path() / "run";
  copy_records(parts, draft, options, context.progress);
  Manifest manifest = manifest_for(StoredRun{draft}, parts, options.key, context);
  write_manifest(draft, manifest);
  if (as_archive) require_no_loss(out, StoredRun{draft});
  if (as_archive)
    write_tar(open_bundle(draft), out);
  else if (std::rename(draft.c_str(), target.c_str()) != 0)
    throw_file_error("write", out.native());
  return manifest;
}

}  // namespace seedjudge::runs
