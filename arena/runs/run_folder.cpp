#include "arena/runs/run_folder.hpp"

#include <algorithm>

#include "arena/runs/ranks.hpp"
#include "arena/runs/version.hpp"
#include "common/input_file.hpp"
#include "verifier/receipts/format.hpp"
#include "verifier/receipts/repair.hpp"

namespace seedjudge::runs {
namespace {

/// Damage that a repair can undo is reported with the way to undo it.
template <class Work>
void advising_repair(const receipts::Job& job, const Work& work) {
  try {
    work();
  } catch (const FormatError& error) {
    throw FormatError{concat(error.what(), ". The sound ", job.unit_noun(),
                             "s are kept: add --repair to drop what is damaged and compute it again"),
                      error.line};
  }
}

std::optional<std::string> difference_but_for_range(receipts::Job its, const receipts::Job& ours) {
  its.first = ours.first;
  its.count = ours.count;
  return difference(its, ours);
}

receipts::Receipt open_donor(const std::filesystem::path& run, const receipts::Job& job) {
  receipts::Receipt donor{run};
  donor.require_intact();
  if (const auto differs = difference_but_for_range(donor.job(), job))
    throw InputError{concat("cannot reuse ", run.native(), ": ", *differs)};
  return donor;
}

/// Its root covers the range, so a batch cannot grow in place.
void refuse_another_range(const std::filesystem::path& folder, const receipts::Job& job) {
  if (job.kind != receipts::JobKind::batch || !receipts::holds_run(folder)) return;
  const receipts::Job held = receipts::read_job(folder);
  if (const auto differs = difference(held, job); differs && !difference_but_for_range(held, job))
    throw InputError{concat(folder.native(), " holds another job: ", *differs,
                            "; choose another folder, and keep these results with --reuse ", folder.native())};
}

void warn_of_another_build(const receipts::Receipt& receipt, Progress& progress) {
  if (receipt.job().external || receipt.size() == 0) return;
  const Fact ours = build_fact();
  const Facts machine = receipt.record(0).machine;
  const auto theirs = std::ranges::find(machine, ours.name, &Fact::name);
  if (theirs != machine.end() && theirs->value != ours.value)
    progress.warn(concat("the results in ", receipt.path().native(),
                         " come from another build of this program, and are kept; if the solver has changed, "
                         "start afresh in another folder"));
}

/// A run stores only valid solutions, so their records need not be read.
bool has_failed(const receipts::Receipt& receipt, std::size_t position) {
  return !receipt.has_solution(position) && !receipt.record(position).valid();
}

}  // namespace

RunFolder::RunFolder(const RunOptions& options, const RunJob& run, receipts::Job job, std::vector<double> work,
                     Progress& progress)
    : options_{options}, job_{std::move(job)}, work_{std::move(work)}, progress_{progress} {
  refuse_another_range(options.folder, job_);
  std::optional<receipts::Receipt> donor;
  if (options.reused) donor = open_donor(*options.reused, job_);
  receipts::claim_folder(options.folder, job_);
  for (const receipts::KeptFile& file : job_.files) keep_file(options.folder, file, run.originals().at(file.name));

  std::string share = "share";
  for (const auto [index, count] : options.cuts)
    if (count > 1) share += concat('-', index, "-of-", count);
  share_lock_.emplace(options.folder, share, [&] {
    progress.warn(concat("another process has this share of ", options.folder.native(), "; waiting for it to end"));
  });
  if (options.repair)
    for (const std::string& fault : receipts::repair_folder(options.folder)) progress.warn("dropped " + fault);
  journal_.emplace(options.folder, job_);
  advising_repair(job_, [&] { find_pending(donor); });
}

void RunFolder::find_pending(const std::optional<receipts::Receipt>& donor) {
  progress_.update("reading the journals", 0);
  const receipts::Receipt receipt{options_.folder};
  receipt.require_intact();
  warn_of_another_build(receipt, progress_);
  if (donor) warn_of_another_build(*donor, progress_);
  const std::vector<std::uint32_t> share = share_of(work_, options_.cuts);
  share_size_ = share.size();
  std::uint64_t failed = 0;
  for (const std::uint32_t index : share) {
    share_work_ += work_[index];
    const auto position = receipt.position_of(job_.first + index);
    if (position && receipt.has_solution(*position)) receipt.read_solution(*position, {});
    if (position) {
      failed += has_failed(receipt, *position);
      continue;
    }
    if (const auto donated = donor ? donor->position_of(job_.first + index) : std::nullopt) {
      journal_->copy(*donor, *donated);
      failed += has_failed(*donor, *donated);
      continue;
    }
    pending_.push_back(job_.first + index);
    pending_work_ += work_[index];
  }
  // Or it would seem that a remedy such as --share, which is no part of the job, had not helped.
  if (failed > 0)
    progress_.warn(concat(failed, ' ', job_.unit_noun(), failed == 1 ? "" : "s",
                          " failed earlier and will not be tried again; to try other options, start afresh in "
                          "another folder"));
}

void RunFolder::fill(const std::function<void()>& work) {
  stopwatch_ = {};
  show_progress();
  try {
    work();
  } catch (const InputError&) {
    if (!exists(options_.folder / receipts::journal_folder)) {
      std::error_code ignored;
      remove_all(options_.folder / receipts::input_folder, ignored);
      remove(options_.folder / receipts::job_file, ignored);
    }
    throw;
  } catch (const MachineError& error) {
    throw MachineError{concat(error.what(), ". The finished ", job_.unit_noun(), "s are kept in ",
                              options_.folder.native(), ": run the command again to resume")};
  }
  journal_->sync();
  journal_.reset();
  if (!options_.await_others) return;
  progress_.update("waiting for the other GPUs", 1);
  ran_ += options_.await_others();
}

void RunFolder::add(receipts::Record record, const std::filesystem::path& solution_file) {
  const double work = work_.at(record.unit - job_.first);
  if (solution_file.empty())
    journal_->add(std::move(record), std::nullopt);
  else
    journal_->add(std::move(record), InputFile{solution_file}.bytes());
  const std::lock_guard lock{mutex_};
  ++ran_;
  work_done_ += work;
  show_progress();
}

void RunFolder::show_progress() const {
  const double work_left = pending_work_ - work_done_;
  std::string activity = concat(share_size_ - pending_.size() + ran_, '/', share_size_, ' ', job_.unit_noun(), 's');
  if (work_done_ > 0) activity += concat(", ", rough_duration(stopwatch_.elapsed() * work_left / work_done_), " left");
  progress_.update(activity, share_work_ > 0 ? 1 - work_left / share_work_ : 1);
}

void RunFolder::conclude(const std::function<void(const receipts::Receipt&)>& conclude) const {
  progress_.update("reading the journals", 1);
  const receipts::FolderLock lock{options_.folder, "seal"};
  advising_repair(job_, [&] {
    std::optional<receipts::Receipt> receipt{options_.folder};
    if (receipt->complete() && !receipt->seal()) {
      // A process whose share overlaps may still add records that would count in place of the sealed ones.
      progress_.update("waiting for other processes", 1);
      receipts::await_writers(options_.folder);
      if (receipt->is_stale()) receipt.emplace(options_.folder);
    }
    receipt->require_intact();
    conclude(*receipt);
  });
}

receipts::Seal RunFolder::seal(receipts::Seal seal) const {
  if (options_.key) seal.signature = options_.key->sign(seal);
  write_seal(options_.folder, seal);
  return seal;
}

}  // namespace seedjudge::runs
