#include "runs/run_folder.hpp"

#include <algorithm>

#include "arena/device_choice.hpp"
#include "common/files/mapped_bytes.hpp"
#include "common/text/format.hpp"
#include "runs/audit/recheck.hpp"
#include "runs/cluster/ranks.hpp"
#include "runs/identity/version.hpp"
#include "runs/store/format.hpp"
#include "runs/store/repair.hpp"

namespace seedjudge::runs {
namespace {

/// Damage that a repair can undo is reported with the way to undo it.
template <class Work>
void advising_repair(const Job& job, const Work& work) {
  try {
    work();
  } catch (const FormatError& error) {
    throw FormatError{error,
                      formatted("{}. The sound {}s are kept: add --repair to drop what is damaged and compute it again",
                                error.what(), job.unit_noun())};
  }
}

std::optional<std::string> difference_but_for_range(Job its, const Job& ours) {
  its.first = ours.first;
  its.count = ours.count;
  its.listed = ours.listed;
  return difference(its, ours);
}

bool has_another(const StoredRun& stored_run, const Fact& ours) {
  return stored_run.any_machine([&](const Facts& machine) {
    const auto theirs = std::ranges::find(machine, ours.name, &Fact::name);
    return theirs != machine.end() && theirs->value != ours.value;
  });
}

/// Checks the sandbox and the build, which can change an answer but are recorded with each record's machine and not in
/// the job.
void require_same_solver(const StoredRun& stored_run, const Plan& plan) {
  const bool is_external = plan.runner().is_external();
  const bool sandboxed = plan.request().solver.isolation.sandboxed;
  if (is_external && has_another(stored_run, {"sandboxed", sandboxed}))
    throw InputError{
        ErrorCode::different_build,
        formatted("{} has results from {} the sandbox; go on {} --no-sandbox, or start afresh in another folder",
                  stored_run.path().native(), sandboxed ? "outside" : "inside", sandboxed ? "with" : "without")};
  if (!is_external && !outlives_a_build(stored_run.job()) && has_another(stored_run, build_fact()))
    throw InputError{
        ErrorCode::different_build,
        formatted("{} has results from another build of this program, whose solver may differ; go on with that build, "
                  "or start afresh in another folder",
                  stored_run.path().native())};
}

StoredRun open_donor(const std::filesystem::path& run, const Job& job) {
  StoredRun donor{run};
  donor.require_intact();
  if (const auto differs = difference_but_for_range(donor.job(), job))
    throw InputError{ErrorCode::different_job, formatted("cannot reuse {}: {}", run.native(), *differs)};
  return donor;
}

/// A batch's Merkle root covers its range of nonces, so the batch cannot be extended in place.
void refuse_another_range(const std::filesystem::path& folder, const Job& job) {
  if (job.kind != JobKind::batch || !holds_run(folder)) return;
  const Job held = read_job(folder);
  if (const auto differs = difference(held, job); differs && !difference_but_for_range(held, job))
    throw InputError{
        ErrorCode::different_job,
        formatted("{} holds another job: {}; choose another folder, and keep these results with --reuse {}",
                  folder.native(), *differs, folder.native())};
}

/// Only valid solutions are stored, so a record that has one need not be read.
bool has_failed(const StoredRun& stored_run, std::size_t position) {
  return !stored_run.has_solution(position) && !stored_run.record(position).valid();
}

}  // namespace

RunFolder::RunFolder(const RunOptions& options, const RunPlan& run, Job job, std::vector<double> work,
                     const Resources& resources)
    : options_{options},
      plan_{run.plan()},
      job_{std::move(job)},
      work_{std::move(work)},
      resources_{resources},
      progress_{resources.progress},
      is_verified_(work_.size()) {
  refuse_another_range(options.folder, job_);
  std::optional<StoredRun> donor;
  if (options.reused) donor = open_donor(*options.reused, job_);
  if (donor) require_same_solver(*donor, plan_);
  claim_folder(options.folder, job_);
  for (const KeptFile& file : job_.files) keep_file(options.folder, file, run.originals().at(file.name));

  std::string share = "share";
  for (const auto [index, count] : options.slices)
    if (count > 1) share += formatted("-{}-of-{}", index, count);
  slice_lock_.emplace(options.folder, share, [&] {
    progress_.warn(formatted("another process has this slice of {}; waiting for it to end", options.folder.native()));
  });
  if (options.repair)
    for (const std::string& fault : repair_folder(options.folder)) progress_.warn("dropped " + fault);
  journal_.emplace(options.folder, job_);
  std::uint64_t failed = 0;
  advising_repair(job_, [&] { failed = find_pending(); });
  if (donor) failed += take_from(*donor);
  for (const std::uint64_t unit : pending_) pending_work_ += work_[*job_.index_of(unit)];
  if (failed > 0)
    progress_.warn(formatted(
        "{} {}{} failed earlier and will not be tried again; to try other options, start afresh in another folder",
        failed, job_.unit_noun(), failed == 1 ? "" : "s"));
}

std::uint64_t RunFolder::find_pending() {
  progress_.update("reading the journals", 0);
  const StoredRun stored_run{options_.folder};
  stored_run.require_intact();
  require_same_solver(stored_run, plan_);
  const std::vector<std::uint32_t> share = slice_of(work_, options_.slices);
  slice_size_ = share.size();
  std::uint64_t failed = 0;
  for (const std::uint32_t index : share) {
    slice_work_ += work_[index];
    const auto position = stored_run.position_of(job_.unit_at(index));
    if (position && stored_run.has_file(*position)) stored_run.read_solution(*position, {});
    if (position)
      failed += has_failed(stored_run, *position);
    else
      pending_.push_back(job_.unit_at(index));
  }
  return failed;
}

std::uint64_t RunFolder::take_from(const StoredRun& donor) {
  std::vector<std::uint64_t> taken;
  std::uint64_t failed = 0;
  for (const std::uint64_t nonce : std::exchange(pending_, {})) {
    const auto position = donor.position_of(nonce);
    const bool is_failure = position && has_failed(donor, *position);
    failed += is_failure;
    // A bare hash cannot be verified, so its nonce is solved again.
    (is_failure || (position && donor.has_solution(*position)) ? taken : pending_).push_back(nonce);
  }
  for (const std::uint64_t nonce : taken) is_verified_[*job_.index_of(nonce)] = true;
  reverify_nonces(donor, verifying(),
                  [&](std::uint64_t nonce) { return job_.has_unit(nonce) && is_verified_[*job_.index_of(nonce)]; });
  for (const std::uint64_t nonce : taken) journal_->copy(donor, *donor.position_of(nonce));
  return failed;
}

Context RunFolder::verifying() const {
  return {resources_.threads, choose_device(resources_.device), progress_, resources_.recount};
}

void RunFolder::fill(const std::function<void()>& work) {
  stopwatch_ = {};
  show_progress();
  try {
    work();
  } catch (const InputError&) {
    if (!exists(options_.folder / journal_folder)) {
      std::error_code ignored;
      remove_all(options_.folder / input_folder, ignored);
      remove(options_.folder / job_file, ignored);
    }
    throw;
  } catch (const MachineError& error) {
    throw MachineError{error, formatted("{}. The finished {}s are kept in {}: run the command again to resume",
                                        error.what(), job_.unit_noun(), options_.folder.native())};
  }
  journal_->sync();
  journal_.reset();
  if (!options_.await_others) return;
  progress_.update("waiting for the other GPUs", 1);
  ran_ += options_.await_others();
}

void RunFolder::add(Record record, const std::filesystem::path& solution_file) {
  const std::uint64_t unit = record.unit;
  if (solution_file.empty())
    journal_->add(std::move(record), std::nullopt);
  else
    journal_->add(std::move(record), map_file(solution_file).bytes());
  count_finished(unit);
}

void RunFolder::add_rejected(Record record, std::string_view answer) {
  const std::uint64_t unit = record.unit;
  journal_->add_rejected(std::move(record), answer);
  count_finished(unit);
}

void RunFolder::count_finished(std::uint64_t unit) {
  const std::uint64_t index = job_.index_of(unit).value();
  const std::lock_guard lock{mutex_};
  ++ran_;
  is_verified_.at(index) = true;
  work_done_ += work_[index];
  show_progress();
}

void RunFolder::show_progress() const {
  const double work_left = pending_work_ - work_done_;
  std::string activity = formatted("{}/{} {}s", slice_size_ - pending_.size() + ran_, slice_size_, job_.unit_noun());
  if (work_done_ > 0) activity += formatted(", {} left", rough_duration(stopwatch_.elapsed() * work_left / work_done_));
  progress_.update(activity, slice_work_ > 0 ? 1 - work_left / slice_work_ : 1);
}

void RunFolder::conclude(const std::function<void(const StoredRun&)>& conclude) const {
  progress_.update("reading the journals", 1);
  const FolderLock lock{options_.folder, "seal"};
  advising_repair(job_, [&] {
    std::optional<StoredRun> stored_run{options_.folder};
    if (stored_run->complete() && !stored_run->manifest()) {
      // A process with an overlapping slice may still add records that would supersede those that the manifest covers.
      progress_.update("waiting for other processes", 1);
      await_writers(options_.folder);
      if (stored_run->is_stale()) stored_run.emplace(options_.folder);
    }
    stored_run->require_intact();
    require_same_solver(*stored_run, plan_);
    conclude(*stored_run);
  });
}

Manifest RunFolder::save_manifest(const StoredRun& stored_run, Manifest manifest) const {
  const bool was_signed = options_.key && stored_run.manifest() && is_signed_by(*stored_run.manifest(), *options_.key);
  if (options_.key && !was_signed) {
    const auto is_unverified = [this](std::uint64_t nonce) { return !is_verified_[*job_.index_of(nonce)]; };
    // A long job that had no manifest has just been verified by the caller.
    if (!manifest.whole)
      reverify_nonces(stored_run, verifying(), is_unverified);
    else if (stored_run.manifest())
      reverify_whole(stored_run, *manifest.whole, verifying());
  } else if (!manifest.whole && !stored_run.manifest()) {
    // Only this slice is verified, or else the last rank of a cluster would repeat the verification of all the others.
    std::vector<bool> is_resumed(work_.size());
    for (const std::uint32_t index : slice_of(work_, options_.slices))
      is_resumed[index] = !is_verified_[index] && stored_run.has_solution(*stored_run.position_of(job_.unit_at(index)));
    reverify_nonces(stored_run, verifying(), [&](std::uint64_t nonce) { return is_resumed[*job_.index_of(nonce)]; });
  }
  if (options_.key) manifest.signature = options_.key->sign(manifest);
  write_manifest(options_.folder, manifest);
  return manifest;
}

}  // namespace seedjudge::runs
