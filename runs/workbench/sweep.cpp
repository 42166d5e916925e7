#include "runs/workbench/sweep.hpp"

#include <algorithm>

#include "common/report/figures.hpp"
#include "common/text/format.hpp"
#include "runs/compare/comparison_report.hpp"
#include "runs/compare/runs.hpp"
#include "runs/store/format.hpp"
#include "runs/swamped_score.hpp"

namespace seedjudge::runs {
namespace {

std::vector<Settings> combinations_of(std::span<const SweptKey> sweeps) {
  std::vector<Settings> combinations(1);
  for (const auto& [key, values] : sweeps) {
    if (values.empty() || std::ranges::count(values, "") > 0)
      throw InputError{ErrorCode::bad_value, formatted("--sweep {} lacks a value", quote(key))};
    if (combinations.size() * values.size() > max_entrants)
      throw InputError{ErrorCode::limit_exceeded, formatted("the sweep is past the limit of {} runs", max_entrants)};
    for (const std::string& value : values)
      if (std::ranges::count(values, value) > 1)
        throw InputError{ErrorCode::duplicate,
                         formatted("--sweep {} has the value {} twice", quote(key), quote(value))};
    for (const Settings& earlier : std::exchange(combinations, {}))
      for (const std::string& value : values) combinations.emplace_back(earlier).add(key, value);
  }
  return combinations;
}

/// "heat=0.2,parts=8". Any character that a path or a shell could misread is written as in a URL.
std::string folder_name_of(const Settings& values) {
  constexpr std::string_view plain = "=,._+-:";
  std::string name;
  for (const unsigned char letter : text_of(values)) {
    const bool is_plain = std::isalnum(letter) != 0 || plain.find(static_cast<char>(letter)) != std::string_view::npos;
    name += is_plain ? std::string(1, static_cast<char>(letter)) : formatted("%{:02X}", letter);
  }
  return name;
}

Request with_values(Request request, const Settings& values) {
  const ChallengeInfo& info = request.instance.challenge.info();
  const auto& track_keys = request.instance.inputs.empty() ? info.seeded_keys : info.input_keys;
  for (const auto& [key, value] : values.values()) {
    const bool is_track_key = std::ranges::count(track_keys, key, &SettingSpec::key) > 0;
    (is_track_key ? request.instance.track : request.solver.settings).add(key, value);
  }
  return request;
}

std::optional<Comparison> ranking_of(std::span<const RunSummary> summaries, const Resources& resources) {
  if (summaries.size() < 2 || !std::ranges::all_of(summaries, [](const auto& run) { return run.manifest.has_value(); }))
    return std::nullopt;
  std::vector<std::filesystem::path> folders;
  for (const RunSummary& summary : summaries) folders.push_back(summary.path);
  auto [challenge, scoring, entrants] = read_entrants(folders, resources);
  // One solver on several tracks has no rival.
  if (!share_an_instance(entrants)) return std::nullopt;
  return compare_entrants(std::move(challenge), scoring.ranking, std::move(entrants), default_confidence,
                          scoring.better);
}

report::Value shown_score(const RunSummary& run) {
  if (!run.score || !run.rejected() || !failure_swamps_score(run.job.scoring().value())) return run.score;
  return swamped_score_figure(run.quality ? std::optional{run.quality->mean} : std::nullopt);
}

}  // namespace

SweepPlan::SweepPlan(const Request& request, std::span<const SweptKey> sweeps, const RunOptions& options,
                     std::optional<Device> demanded) {
  if (options.folder.empty())
    throw InputError{ErrorCode::missing_argument, "name a folder for the sweep's runs with --out DIR"};
  std::error_code ignored;
  if (exists(options.folder / job_file, ignored) || is_regular_file(options.folder, ignored))
    throw InputError{ErrorCode::different_job,
                     formatted("{} is a run or a file; choose another folder for the sweep", options.folder.native())};
  if (options.reused && !is_directory(*options.reused, ignored))
    throw InputError{
        ErrorCode::not_a_folder,
        formatted("with --sweep, --reuse names the folder of another sweep, and {} is none", options.reused->native())};
  for (const Settings& values : combinations_of(sweeps)) {
    const std::string name = folder_name_of(values);
    Request own_request = with_values(request, values);
    // The other runs hold solutions of the same instances.
    own_request.private_paths.push_back(options.folder);
    RunOptions own = options;
    own.folder /= name;
    if (options.reused) {
      own_request.private_paths.push_back(*options.reused);
      own.reused = exists(*options.reused / name, ignored) ? std::optional{*options.reused / name} : std::nullopt;
    }
    batches_.emplace_back(values, std::move(own_request), std::move(own), demanded);
  }
}

bool SweepPlan::may_use_gpu() const { return batches_.front().plan.plan().runner().info().device == Device::gpu; }

SweepPlan::Batches SweepPlan::run(const BatchOptions& batch, const RunOptions& slice, const Resources& resources) {
  Batches outcome;
  const auto run_each = [&](bool concludes) {
    for (Batch& one : batches_) {
      one.options.slices = slice.slices;
      one.options.concludes = concludes;
      RunSummary summary = run_batch(one.plan, batch, one.options, resources);
      outcome.ran += summary.effort->ran;
      if (!concludes) continue;
      outcome.values.push_back(one.values);
      outcome.summaries.push_back(std::move(summary));
    }
  };
  // The processes of other GPUs can be waited for only once, so then the runs are concluded in a pass of their own.
  if (slice.await_others) {
    run_each(/*concludes=*/false);
    outcome.ran += slice.await_others();
  }
  run_each(slice.concludes);
  outcome.comparison = ranking_of(outcome.summaries, resources);
  return outcome;
}

report::Document report_of(const SweepPlan::Batches& outcome) {
  const std::vector<RunSummary>& summaries = outcome.summaries;
  std::vector<report::Fields> rows;
  rows.reserve(summaries.size());
  for (std::size_t i = 0; i < summaries.size(); ++i)
    rows.push_back(report_of(summaries[i]).fields + report::Fields{{"values", outcome.values[i]}});
  const auto shown_row = [&summaries](std::size_t index) -> report::Fields {
    const RunSummary& run = summaries[index];
    return {{"", run.path.string(), "run"},
            {"", shown_score(run), "score", pages::plain_figure},
            {"", formatted("{} of {}", run.finished - run.failed(), run.job.count), "valid", pages::plain_figure},
            {"", run.solve_seconds ? report::Value(run.solve_seconds->median) : report::Value(), "median time",
             pages::duration_figure},
            {"", run.missing, "still to do"}};
  };
  const auto failed = std::ranges::count_if(summaries, &RunSummary::rejected);
  const bool is_complete = std::ranges::all_of(summaries, [](const RunSummary& run) { return run.missing.empty(); });
  const bool is_proved = std::ranges::all_of(summaries, [](const RunSummary& run) { return run.sampled == 0; });

  report::Document document;
  document.show(report::Role::verdict, formatted("{}  a sweep of {}{}",
                                                 failed > 0     ? "FAILED"
                                                 : !is_complete ? "PARTLY DONE"
                                                 : is_proved    ? "VALID"
                                                                : "SAMPLED",
                                                 pages::counted(summaries.size(), "run"),
                                                 failed > 0 ? formatted(", of which {} had failures", failed) : ""));
  document.show(report::Table{summaries.size(), shown_row});
  document.add({{"valid", failed == 0}, {"proved", is_proved}, {"complete", is_complete}, {"sweep", std::move(rows)}});
  if (outcome.comparison) document.append(seedjudge::report_of(*outcome.comparison));
  return document;
}

}  // namespace seedjudge::runs
