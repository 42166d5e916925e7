#include "runs/audit/audit.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>
#include <numeric>

#include "common/system/compiler.hpp"
#include "common/text/format.hpp"
#include "runs/audit/instances.hpp"
#include "runs/audit/recheck.hpp"
#include "runs/progress.hpp"
#include "runs/store/format.hpp"
#include "verifier/recount.hpp"

namespace seedjudge::runs {
namespace {

/// Keeps a uniformly random subset of `size` items, which nobody can predict.
void keep_sample(std::vector<std::size_t>& items, std::size_t size) {
  const Seed entropy = Seed::from_entropy();
  for (std::size_t i = 0; i < size; ++i)
    std::swap(items[i], items[i + entropy.with_nonce(i).word(0) % (items.size() - i)]);
  items.resize(size);
  std::sort(items.begin(), items.end());
}

bool is_repeatable(const Record& record) { return !record.time_limited && record.judgement.solution_hash; }

class Auditor {
 public:
  Auditor(const StoredRun& stored_run, const AuditOptions& options, const Context& context)
      : stored_run_{stored_run},
        job_{stored_run.job()},
        options_{options},
        context_{context},
        heartbeats_{context.progress},
        quiet_{context.threads, context.device, heartbeats_, context.recount} {}

  Audit run() {
    result_.units = stored_run_.size();
    if (job_.kind == JobKind::sharded && options_.sample && !options_.replay)
      context_.progress.warn("shards are sampled only for a replay; --recount says how much the verifier recomputes");
    check_manifest();
    const std::vector<std::size_t> chosen = choose(check_stored_bytes());
    if (std::optional<Instances> instances; guarded([&] { instances.emplace(stored_run_, context_); })) {
      // A fault in the auditor's own solver is no fault of the run, so it is not guarded.
      if (options_.replay) replay_.emplace(stored_run_, *instances, *options_.replay);
      guarded([&] {
        if (job_.kind == JobKind::sharded) check_whole(*instances);
        check_units(*instances, chosen);
      });
    }
    sum_up(chosen.size());
    return std::move(result_);
  }

 private:
  void fault(std::string message) {
    constexpr std::size_t most_listed = 100;
    const std::lock_guard lock{mutex_};
    if (std::ranges::find(result_.faults, message) != result_.faults.end()) return;
    if (result_.fault_count++ < most_listed) result_.faults.push_back(std::move(message));
  }

  template <class Check>
  bool guarded(const Check& check) {
    try {
      check();
      return true;
    } catch (const FormatError& error) {
      fault(error.what());
      return false;
    }
  }

  [[nodiscard]] std::string units(std::uint64_t count) const {
    return formatted("{} {}{}", count, job_.unit_noun(), count == 1 ? "" : "s");
  }

  void check_manifest() {
    const std::string run = stored_run_.path();
    const auto& manifest = stored_run_.manifest();
    for (const Damage& damage : stored_run_.damage()) fault(damage.message);
    if (const auto mismatch = stored_run_.manifest_mismatch()) fault(*mismatch);
    if (stored_run_.complete()) result_.root = stored_run_.root();
    if (!manifest) {
      const std::string lack =
          formatted("{} is not finished: it lacks {}", run, result_.root ? manifest_file : stored_run_.missing());
      if (options_.partial)
        result_.not_checked.push_back(formatted("the root, as {}", lack));
      else
        fault(formatted("{}; --partial audits what is there", lack));
    }
    if (options_.root && result_.root != options_.root)
      fault(formatted("{} does not have the root {}", run, options_.root->hex()));

    const bool is_signed = manifest && manifest->signature;
    if (is_signed && !manifest->signature_holds())
      fault(formatted("{}: the signature is false", (stored_run_.path() / manifest_file).native()));
    else if (is_signed)
      result_.signer = manifest->signature->public_key;
    if (options_.public_key && result_.signer != options_.public_key)
      fault(formatted("{} is not signed by the key {}", run, *options_.public_key));
  }

  /// Returns the positions whose stored files match their hashes.
  std::vector<std::size_t> check_stored_bytes() {
    std::vector<std::size_t> sound;
    for (std::size_t position = 0; position < stored_run_.size(); ++position) {
      context_.progress.update("hashing", static_cast<double>(position) / static_cast<double>(stored_run_.size()));
      if (!stored_run_.has_file(position) || guarded([&] { stored_run_.read_solution(position, {}); }))
        sound.push_back(position);
    }
    return sound;
  }

  /// A valid record without its solution is a fault. Otherwise a forger could claim any quality and withhold that one
  /// solution.
  void report_missing_solutions(std::size_t first_position) {
    const std::string cause = formatted(
        "there is no solution to verify, only its hash{}{}; --partial audits the rest",
        unverified_ > 1 ? formatted(", as for {} more", unverified_ - 1) : "",
        options_.replay ? ", and no replay repeats what the clock shaped" : "; --replay runs the solver again");
    fault(stored_run_.damage_at(first_position, cause).message);
  }

  /// Counts the records by kind, and returns the positions to check. A sample is drawn only from those that can be
  /// verified or replayed.
  std::vector<std::size_t> choose(const std::vector<std::size_t>& positions) {
    const bool is_batch = job_.kind == JobKind::batch;
    std::vector<std::size_t> claiming;
    std::vector<std::size_t> testable;
    std::vector<double> qualities;
    std::optional<std::size_t> first_unverified;
    for (const std::size_t position : positions) {
      const Record record = stored_run_.record(position);
      if (record.outcome == not_sampled && !record.valid()) {
        ++result_.not_sampled;
        continue;
      }
      if (!record.valid()) ++result_.failed;
      if (const auto quality = record.judgement.verdict.quality; quality && record.valid())
        qualities.push_back(quality->number());
      claiming.push_back(position);
      const bool replays = options_.replay && is_repeatable(record);
      if (record.valid() && !record.stored) ++result_.hash_only;
      if (options_.replay && !replays) ++unrepeatable_;
      if (!record.stored && !replays) ++(record.valid() ? unverified_ : unconfirmed_failures_);
      if (unverified_ > 0 && !first_unverified) first_unverified = position;
      if (replays || (is_batch && record.stored)) testable.push_back(position);
    }
    if (first_unverified && is_batch && !options_.partial) report_missing_solutions(*first_unverified);
    if (!qualities.empty())
      result_.quality_mean = std::reduce(qualities.begin(), qualities.end()) / static_cast<double>(qualities.size());
    const std::size_t population = testable.size();
    // Without a sample, even a nonce that has no solution has its instance checked.
    if (!options_.sample) return is_batch ? claiming : testable;
    if (*options_.sample >= population) return testable;
    keep_sample(testable, *options_.sample);
    result_.detection = {population, chance_to_detect(population, testable.size(), 1),
                         chance_to_detect(population, testable.size(), divide_up(population, 100))};
    return testable;
  }

  /// Refuses a recount that would cost too much. If the audit has already failed, a sample is enough.
  void settle_recount(const AnyChallenge& challenge, const AnyInstance& instance, std::uint64_t solutions) {
    quiet_.recount = result_.passed() ? resolve_recount(quiet_.recount, challenge, instance, solutions)
                                      : quiet_.recount.or_self_check();
  }

  void check_whole(const Instances& instances) {
    if (!stored_run_.complete()) return;
    guarded([&] {
      const Instances::Made made = instances.of(0, context_);
      const std::optional<Record> sealed = stored_run_.manifest() ? stored_run_.manifest()->whole : std::nullopt;
      const Verdict recorded = sealed ? sealed->judgement.verdict : Verdict{};
      if (recorded.valid()) settle_recount(instances.challenge(), made.instance, 1);
      const Context judging{context_.threads, context_.device, context_.progress, quiet_.recount};
      const Judgement found = judge_again(
          recorded, {instances.challenge(), made.instance, judging},
          [&](const Judge& judge) { return judge_whole(stored_run_, judge, made.description.hash).record.judgement; });
      result_.whole = found.verdict;
      result_.verified = job_.count;
      if (!found.verdict.proved()) ++sampled_;
      const std::string place = formatted("{}: the merged solution: ", stored_run_.path().native());
      if (const auto differs = sealed ? contradiction(*sealed, made.description.hash, found) : std::nullopt)
        fault(place + *differs);
      else if (!found.verdict.valid())
        fault(formatted("{}the verifier rejects it: {}", place, found.verdict.rejection->message));
    });
  }

  void check_units(const Instances& instances, const std::vector<std::size_t>& chosen) {
    if (job_.kind == JobKind::batch && instances.challenge().is_recounted()) {
      const auto is_recounted = [&](std::size_t position) {
        return (options_.replay || stored_run_.has_solution(position)) && stored_run_.record(position).valid();
      };
      if (const auto solutions = std::ranges::count_if(chosen, is_recounted); solutions > 0)
        settle_recount(instances.challenge(), instances.of(stored_run_.unit(chosen.front()), quiet_).instance,
                       solutions);
    }
    check_each(chosen.size(), /*may_overlap=*/!options_.replay, "auditing", context_,
               [&](std::size_t index) { guarded([&] { check_unit(instances, chosen[index]); }); });
  }

  void check_unit(const Instances& instances, std::size_t position) {
    const auto refuse = [&](std::string_view cause) {
      throw FormatError{ErrorCode::run_damaged, stored_run_.damage_at(position, cause).message};
    };
    const AnyChallenge& challenge = instances.challenge();
    const Record record = stored_run_.record(position);
    const Verdict& recorded = record.judgement.verdict;
    const auto [whole, description] = instances.of(record.unit, quiet_);
    if (description.hash != record.instance_hash) refuse("its instance hash is not that of the job's instance");
    const bool is_batch = job_.kind == JobKind::batch;
    const AnyInstance instance = is_batch ? whole : shard_of(challenge, whole, {record.unit, job_.count});

    // A rejected answer may not be readable from its file, so that is a fault only for a valid one.
    std::optional<AnySolution> solution;
    try {
      if (is_batch && record.stored) solution = load_solution(stored_run_, position, challenge, instance, quiet_);
    } catch (const FormatError&) {
      if (record.valid()) throw;
    }

    if (options_.replay && is_repeatable(record)) {
      solution = replay_->solve(record.unit, instance, description, quiet_);
      if (!solution) refuse("the solver found no solution when it ran again");
      if (challenge.hash_solution(*solution, quiet_) != record.judgement.solution_hash)
        refuse("the solver gave another solution when it ran again");
      ++replayed_;
    }

    if (is_batch && !solution && record.stored) ++unconfirmed_failures_;
    if (!is_batch || !solution) return;
    Timings timings;
    const auto judge_by = [&](const Judge& judge) { return judge.judge(*solution, timings); };
    const Verdict found = judge_again(recorded, {challenge, instance, quiet_}, judge_by).verdict;
    if (const auto differs = contradiction(recorded, found)) refuse(*differs);
    ++verified_;
    if (!found.proved()) ++sampled_;
    if (!found.evidence.empty()) std::call_once(first_evidence_, [&] { result_.evidence = found.evidence; });
  }

  void sum_up(std::size_t chosen) {
    result_.verified += verified_;
    result_.replayed = replayed_;
    if (result_.whole) result_.evidence = result_.whole->evidence;
    if (result_.not_sampled > 0 && !result_.signer)
      fault(formatted("{} passes over {} as not sampled, which only a contest's signed receipt may",
                      stored_run_.path().native(), units(result_.not_sampled)));

    result_.sampled = sampled_ > 0 || (result_.detection && job_.kind == JobKind::batch);
    result_.has_gaps = !stored_run_.complete() || (job_.kind == JobKind::batch && unverified_ > 0);

    auto& checked = result_.checked;
    auto& not_checked = result_.not_checked;
    checked.push_back(formatted("the records and stored files of {}, against their hashes", units(result_.units)));
    if (stored_run_.manifest()) checked.emplace_back("the Merkle root and the digest of the rest, against the records");
    if (options_.root) checked.emplace_back("the root, against the one given");
    if (result_.signer) checked.emplace_back(options_.public_key ? "the signature, by the key given" : "the signature");
    if (result_.whole)
      checked.emplace_back("the merged solution, on an instance made afresh, as far as the evidence says");
    if (verified_ > 0) checked.push_back(formatted("{}, verified again on instances made afresh", units(verified_)));
    if (replayed_ > 0) checked.push_back(formatted("{}, solved again with the same result", units(replayed_)));

    if (result_.detection)
      not_checked.push_back(formatted("{} of {} outside the sample",
                                      job_.kind == JobKind::batch ? "the verdicts" : "a replay",
                                      units(result_.detection->population - chosen)));
    if (sampled_ > 0) not_checked.emplace_back("the counts outside the verifier's sample (--recount all)");
    if (unverified_ > 0)
      not_checked.push_back(formatted("the verdicts of {} with only the solution's hash", units(unverified_)));
    if (result_.not_sampled > 0)
      not_checked.push_back(formatted("{} that the contest did not sample{}", units(result_.not_sampled),
                                      options_.public_key ? "" : ", if the signer is one (--key)"));
    if (unconfirmed_failures_ > 0)
      not_checked.push_back(
          formatted("the recorded failure of {} without a solution to read", units(unconfirmed_failures_)));
    if (job_.kind == JobKind::sharded && !result_.whole)
      not_checked.emplace_back("any verdict, as shards are verified only together");
    if (unrepeatable_ > 0)
      not_checked.push_back(
          formatted("a replay of {} that the clock shaped or the solver failed", units(unrepeatable_)));
    if (const auto other = replay_ ? replay_->other_solver() : std::nullopt)
      not_checked.push_back("that the named solver gave these solutions, as " + *other);
    if (!options_.replay) not_checked.emplace_back("that the named solver gave these solutions (--replay)");
    if (!options_.root && !options_.public_key)
      not_checked.emplace_back("that this is the run you were promised (--root, --key)");
    not_checked.emplace_back("the times and machines, which are the runner's word");
  }

  const StoredRun& stored_run_;
  const Job& job_;
  const AuditOptions& options_;
  const Context& context_;
  HeartbeatsOnly heartbeats_;
  Context quiet_;
  std::optional<Replay> replay_;
  std::mutex mutex_;
  std::once_flag first_evidence_;
  Audit result_;
  std::atomic<std::uint64_t> verified_ = 0;
  std::atomic<std::uint64_t> sampled_ = 0;
  std::atomic<std::uint64_t> unverified_ = 0;
  std::atomic<std::uint64_t> unconfirmed_failures_ = 0;
  std::atomic<std::uint64_t> replayed_ = 0;
  std::atomic<std::uint64_t> unrepeatable_ = 0;
};

}  // namespace

Audit audit(const StoredRun& stored_run, const AuditOptions& options, const Context& context) {
  return Auditor{stored_run, options, context}.run();
}

}  // namespace seedjudge::runs
