#include "runs/audit/recheck.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "common/report/facts.hpp"
#include "common/text/format.hpp"
#include "runs/audit/instances.hpp"
#include "verifier/recount.hpp"

namespace seedjudge::runs {
namespace {

bool same_value(const Fact& recorded, const Fact& found) {
  const auto* ours = std::get_if<double>(&found.value);
  const auto* theirs = std::get_if<double>(&recorded.value);
  if (ours != nullptr && !std::isfinite(*ours)) return theirs == nullptr;
  // Processors may round a last bit differently.
  if (ours != nullptr && theirs != nullptr) return std::abs(*ours - *theirs) <= 1e-12 * std::abs(*ours);
  return recorded.value == found.value;
}

/// A context whose recount is at least as thorough as the recorded one.
Context to_match(const Verdict& recorded, const Context& context, Progress& progress) {
  return {context.threads, context.device, progress,
          recorded.proved() ? Recount::all() : context.recount.or_self_check()};
}

}  // namespace

Judgement judge_again(const Verdict& recorded, const Judge& judge,
                      const std::function<Judgement(const Judge&)>& judge_by) {
  if (recorded.valid()) return judge_by(judge);
  // A rejection by a randomised check is repeated with the seed that found it. An acceptance always gets a fresh seed.
  const auto seed = find_fact<std::string>(recorded.evidence, "verifier_seed");
  const auto unit = judge.challenge.unit_named_by(judge.instance, *recorded.rejection);
  Context context = judge.context;
  context.recount = unit ? Recount::only(*unit) : Recount::self_check();
  const Judge repeating{judge.challenge, judge.instance, context,
                        seed ? std::optional{Seed::from_text(*seed)} : std::nullopt};
  if (Judgement found = judge_by(repeating); unit || found.verdict.proved()) return found;
  context.recount = judge.context.recount.scope == Recount::Scope::all
                        ? Recount::all()
                        : resolve_recount({}, judge.challenge, judge.instance, 1,
                                          "its rejection names no unit, so give --recount all");
  return judge_by(repeating);
}

std::optional<std::string> contradiction(const Verdict& recorded, const Verdict& found) {
  const auto shown = [](std::optional<Quality> quality) { return quality ? quality->text() : "none"; };
  if (recorded.valid() && !found.valid())
    return formatted("it is recorded as valid, but the verifier rejects it: {}", found.rejection->message);
  if (!recorded.valid() && !found.proved()) return "it is recorded as rejected, but the unit that it names is right";
  if (!recorded.valid() && found.valid()) return "it is recorded as rejected, but the verifier accepts it";
  if (!recorded.valid()) return std::nullopt;
  if (recorded.quality != found.quality)
    return formatted("its quality is recorded as {}, but is {}", shown(recorded.quality), shown(found.quality));
  for (const Fact& metric : recorded.metrics) {
    const auto again = std::ranges::find(found.metrics, metric.name, &Fact::name);
    if (again == found.metrics.end() || !same_value(metric, *again))
      return formatted("its metric {} is not what the verifier finds", quote(metric.name));
  }
  return std::nullopt;
}

std::optional<std::string> contradiction(const Record& sealed, const Digest& instance_hash, const Judgement& found) {
  if (sealed.instance_hash != instance_hash || sealed.judgement.solution_hash != found.solution_hash)
    return "it is not the one whose hash is sealed";
  return contradiction(sealed.judgement.verdict, found.verdict);
}

void check_each(std::size_t count, bool may_overlap, std::string_view activity, const Context& context,
                const std::function<void(std::size_t)>& check) {
  constexpr Seconds quick{0.05};
  std::atomic<std::size_t> done = 0;
  const auto check_and_tell = [&](std::size_t index) {
    check(index);
    context.progress.update(activity, static_cast<double>(++done) / static_cast<double>(count));
  };
  std::size_t next = 0;
  for (bool alone = true; alone && next < count; ++next) {
    const Stopwatch stopwatch;
    check_and_tell(next);
    alone = !may_overlap || stopwatch.elapsed() > quick;
  }
  context.threads.run(count - next, [&](std::size_t index) { check_and_tell(next + index); });
}

void reverify_nonces(const StoredRun& stored_run, const Context& context,
                     const std::function<bool(std::uint64_t nonce)>& chosen) {
  std::vector<std::size_t> positions;
  for (std::size_t position = 0; position < stored_run.size(); ++position)
    if (chosen(stored_run.unit(position))) positions.push_back(position);
  if (positions.empty()) return;
  const Instances instances{stored_run, context};
  std::atomic<std::size_t> bare_hashes = 0;
  check_each(positions.size(), /*may_overlap=*/true, "verifying stored results", context, [&](std::size_t index) {
    const std::size_t position = positions[index];
    const auto refuse = [&](std::string_view cause) {
      throw InputError{ErrorCode::run_damaged, stored_run.damage_at(position, cause).message};
    };
    const Record record = stored_run.record(position);
    if (record.outcome == not_sampled && !record.valid()) return;
    const Context matching = to_match(record.judgement.verdict, context, Progress::silent());
    const auto [instance, description] = instances.of(record.unit, matching);
    if (description.hash != record.instance_hash) refuse("its instance hash is not that of the job's instance");
    if (record.valid() && !record.stored) ++bare_hashes;
    if (!record.valid() || !record.stored) return;
    const AnySolution solution = load_solution(stored_run, position, instances.challenge(), instance, matching);
    Timings timings;
    const Verdict found = Judge{instances.challenge(), instance, matching}.judge(solution, timings).verdict;
    if (const auto differs = contradiction(record.judgement.verdict, found)) refuse(*differs);
  });
  if (bare_hashes > 0)
    context.progress.warn(formatted("{} has only the hashes of {} solutions, so they were not verified again",
                                    stored_run.path().native(), bare_hashes.load()));
}

void reverify_whole(const StoredRun& stored_run, const Record& sealed, const Context& context) {
  const Instances instances{stored_run, context};
  const Instances::Made made = instances.of(0, context);
  const Context matching = to_match(sealed.judgement.verdict, context, context.progress);
  const Judgement found = judge_again(
      sealed.judgement.verdict, {instances.challenge(), made.instance, matching},
      [&](const Judge& judge) { return judge_whole(stored_run, judge, made.description.hash).record.judgement; });
  if (const auto differs = contradiction(sealed, made.description.hash, found))
    throw InputError{ErrorCode::run_damaged,
                     formatted("{}: the merged solution: {}", stored_run.path().native(), *differs)};
}

}  // namespace seedjudge::runs
