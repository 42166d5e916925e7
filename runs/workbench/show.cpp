#include "runs/workbench/show.hpp"

#include <algorithm>

#include "arena/reports.hpp"
#include "common/files/input_file.hpp"
#include "common/files/memory_file.hpp"
#include "common/output_file.hpp"
#include "common/report/figures.hpp"
#include "common/report/plot.hpp"
#include "common/report/render.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"
#include "runs/audit/instances.hpp"
#include "runs/summary.hpp"

namespace seedjudge::runs {
namespace {

using report::Fields;
using report::Role;
using report::unless_empty;
using report::Value;
using report::when;

/// Runs of the first release have a log only for a solver that failed, and have it among the notes.
Trace trace_of(const Record& record) {
  Trace trace = record.trace;
  for (const auto& [name, log] : {std::pair{"stdout_tail", &trace.stdout_tail}, {"stderr_tail", &trace.stderr_tail}})
    if (log->empty()) *log = find_fact<std::string>(record.notes, name).value_or("");
  return trace;
}

Facts notes_of(const Record& record) {
  Facts notes = record.notes;
  std::erase_if(notes, [](const Fact& note) { return note.name == "stdout_tail" || note.name == "stderr_tail"; });
  return notes;
}

std::string last_line_of(const Trace& trace) {
  constexpr std::size_t longest = 60;
  const std::string_view log = trim(trim(trace.stderr_tail).empty() ? trace.stdout_tail : trace.stderr_tail);
  return pages::shortened(log.substr(log.rfind('\n') + 1), longest);
}

Fields result_row(const Job& job, const Record& record, bool with_logs) {
  const Verdict& verdict = record.judgement.verdict;
  const Rejection rejection = verdict.rejection.value_or(Rejection{});
  const Trace trace = trace_of(record);
  const bool is_batch = job.kind == JobKind::batch;
  // A shard has no verdict of its own.
  return {{job.unit_noun(), std::to_string(record.unit), is_batch ? "nonce" : "shard", pages::plain_figure},
          {"outcome", record.outcome, "outcome"},
          {"valid", when(is_batch, record.valid()), "valid"},
          report::quality_field(verdict.quality),
          {"seconds", record.timings.of("solve"), "time", pages::duration_figure},
          {"proved", when(is_batch, verdict.proved())},
          {"time_limited", record.time_limited},
          {"code", unless_empty(rejection.code)},
          {"", when(rejection.code != record.outcome, rejection.code), "fault"},
          {"reason", unless_empty(rejection.message)},
          {"metrics", verdict.metrics},
          {"notes", notes_of(record)},
          {"instance_hash", record.instance_hash.hex()},
          {"solution_hash", report::hex_of(record.judgement.solution_hash)},
          {"has_solution", record.stored || record.rejected},
          {"", last_line_of(trace), "end of the log"},
          {"stdout_tail", when(with_logs, trace.stdout_tail)},
          {"stderr_tail", when(with_logs, trace.stderr_tail)}};
}

std::vector<Fields> save_rows(const Trace& trace) {
  std::vector<Fields> rows;
  rows.reserve(trace.saves.size());
  for (const auto& [time, quality] : trace.saves)
    rows.push_back({{"seconds", time, "saved after", pages::duration_figure},
                    {"valid", quality.has_value(), "valid"},
                    report::quality_field(quality)});
  return rows;
}

/// JSON has the saves of each result too, which a line of CSV has no room for.
Fields json_row(const Job& job, const Record& record, bool with_logs) {
  return result_row(job, record, with_logs) + Fields{{"saves", unless_empty(save_rows(record.trace))}};
}

pages::Series saves_series(const Record& record, std::size_t style) {
  pages::Series series{formatted("nonce {}", record.unit), style, pages::Mark::steps};
  for (const auto& [time, quality] : record.trace.saves)
    if (quality) series.points.push_back({time.count(), quality->number()});
  if (const auto quality = record.judgement.verdict.quality)
    series.points.push_back({record.timings.of("solve").count(), quality->number()});
  return series;
}

pages::Html saves_plot(std::vector<pages::Series> series) {
  return pages::draw(pages::Plot{"Quality against time",
                                 "The answers that the solver saved, each verified, by the judge's clock.",
                                 {"Time", pages::Scale::Kind::linear, {0}, pages::duration_figure},
                                 {"Quality", pages::Scale::Kind::whole},
                                 std::move(series)});
}

pages::Html run_plots(const StoredRun& run) {
  constexpr std::size_t most_curves = 8;
  pages::Series qualities{.mark = pages::Mark::dots};
  pages::Series valid_times{"valid", 0, pages::Mark::dots};
  pages::Series failed_times{"not valid", 1, pages::Mark::dots};
  std::vector<pages::Series> curves;
  run.for_each([&](const Record& record) {
    const auto unit = static_cast<double>(record.unit);
    if (const auto quality = record.judgement.verdict.quality) qualities.points.push_back({unit, quality->number()});
    (record.valid() ? valid_times : failed_times).points.push_back({unit, record.timings.of("solve").count()});
    if (!record.trace.saves.empty() && curves.size() < most_curves)
      curves.push_back(saves_series(record, curves.size()));
  });
  const pages::Axis across{run.job().kind == JobKind::batch ? "Nonce" : "Shard", pages::Scale::Kind::whole};
  pages::Html html;
  if (!qualities.points.empty())
    html += pages::draw(
        pages::Plot{"Quality",
                    formatted("A dot for each valid solution. {} is better.",
                              run.job().scoring().value_or(Scoring{}).better == Better::more ? "Higher" : "Lower"),
                    across,
                    {"Quality", pages::Scale::Kind::whole},
                    {qualities}});
  pages::Plot times{"Time",
                    "How long the solver took, by the judge's clock.",
                    across,
                    {"Time", pages::Scale::Kind::linear, {0}, pages::duration_figure},
                    {valid_times}};
  if (!failed_times.points.empty()) times.series.push_back(failed_times);
  html += pages::draw(times);
  return curves.empty() ? html : html + saves_plot(std::move(curves));
}

void show_logs(report::Document& document, const StoredRun& run) {
  run.for_each([&](const Record& record) {
    const Trace trace = trace_of(record);
    if (trim(trace.stdout_tail).empty() && trim(trace.stderr_tail).empty()) return;
    document.show(Role::heading, formatted("The log of {} {}", run.job().unit_noun(), record.unit));
    show_log(document, trace.stdout_tail, trace.stderr_tail);
  });
}

report::Document whole_run(const StoredRun& run, bool with_logs) {
  const report::Table rows{run.size(), [&run, with_logs](std::size_t position) {
                             return result_row(run.job(), run.record(position), with_logs);
                           }};
  report::Document document;
  document.show(Role::title, run.path().string());
  document.append(report_of(summarise(run)));
  if (run.size() > 0) {
    document.show([&run] { return run_plots(run); });
    document.show(Role::heading, "Results");
  }
  document.show(rows);
  document.add("results", {run.size(), [&run, with_logs](std::size_t position) {
                             return json_row(run.job(), run.record(position), with_logs);
                           }});
  document.csv = rows;
  if (with_logs) show_logs(document, run);
  return document;
}

std::string nonce_headline(const Record& record) {
  const Verdict& verdict = record.judgement.verdict;
  if (!verdict.valid()) return formatted("REJECTED  nonce {}: {}", record.unit, verdict.rejection->message);
  return formatted("{}  nonce {}{}", verdict.proved() ? "VALID" : "SAMPLED", record.unit,
                   verdict.quality ? ", quality " + verdict.quality->text() : "");
}

report::Document one_nonce(const StoredRun& run, const Record& record) {
  const Job& job = run.job();
  const Verdict& verdict = record.judgement.verdict;
  report::Document document;
  document.show(Role::title, formatted("Nonce {} of {}", record.unit, run.path().string()));
  document.show(Role::verdict, nonce_headline(record));
  document.show("run", title_of(job));
  document.add(fields_of(job));
  document.add({{"run", run.path().string()},
                {"", record.outcome, "outcome"},
                {"", record.timings.of("solve"), "time", pages::duration_figure},
                {"", when(record.time_limited, "shaped this result"), "time limit"},
                {"", verdict.metrics, "metrics"},
                {"", verdict.evidence, "evidence"},
                {"", notes_of(record), "solver's notes"},
                {"", record.instance_hash.hex(), "instance hash"},
                {"", report::hex_of(record.judgement.solution_hash), "solution hash"}});
  document.add("results", report::Table::of({json_row(job, record, /*with_logs=*/true)}));
  document.csv = report::Table::of({result_row(job, record, /*with_logs=*/true)});
  const Trace trace = trace_of(record);
  show_log(document, trace.stdout_tail, trace.stderr_tail);
  if (trace.saves.empty()) return document;
  document.show(Role::heading, "The answers that the solver saved");
  document.show([series = saves_series(record, 0)] { return saves_plot({series}); });
  document.show(report::Table::of(save_rows(trace)));
  return document;
}

void write_as_kept(const StoredRun& run, std::size_t position, const std::filesystem::path& output) {
  // A challenge folder may take its files byte for byte, and a run does not say whether it does.
  OutputFile file{output, run.job().folder_scoring ? OutputFile::Compress::never : OutputFile::Compress::by_name};
  run.read_solution(position, [&](std::string_view piece) { file.write(piece); });
  file.commit();
}

/// Adds the challenge's account of a kept solution, and writes it if there is an `output`.
void open_solution(report::Document& document, const StoredRun& run, std::size_t position,
                   const std::optional<std::filesystem::path>& output, const Context& context) {
  // A challenge folder has nothing to add to a solution's own bytes, so its programs are not needed.
  if (run.job().folder_scoring) {
    if (output) write_as_kept(run, position, *output);
    return;
  }
  const Record record = run.record(position);
  const Instances instances{run, context};
  const AnyChallenge& challenge = instances.challenge();
  const auto [instance, description] = instances.of(record.unit, context);
  if (description.hash != record.instance_hash)
    throw FormatError{ErrorCode::run_damaged,
                      run.damage_at(position, "its instance hash is not that of the job's instance").message};
  run.read_solution(position, {});
  std::optional<AnySolution> solution;
  try {
    solution = load_solution(run, position, challenge, instance, context);
  } catch (const FormatError&) {
    if (record.valid()) throw;
  }
  if (solution) challenge.explain(instance, *solution, document);
  if (!output) return;
  if (solution) return write_answer(challenge, *solution, record.valid(), *output, context);
  // What cannot be read as a solution is given as it was kept.
  write_as_kept(run, position, *output);
}

report::Document show_nonce(const StoredRun& run, std::uint64_t nonce,
                            const std::optional<std::filesystem::path>& output, const Context& context) {
  require_nonce(run, nonce);
  const auto position = run.position_of(nonce);
  if (!position)
    throw InputError{ErrorCode::run_incomplete, formatted("{} has not finished nonce {}", run.path().native(), nonce)};
  const Record record = run.record(*position);
  report::Document document = one_nonce(run, record);
  if (run.has_file(*position))
    open_solution(document, run, *position, output, context);
  else if (output && record.judgement.solution_hash)
    throw InputError{ErrorCode::no_solution_found,
                     formatted("{} has only the hash of the solution of nonce {}; rerun -o makes it again",
                               run.path().native(), nonce)};
  else if (output)
    throw InputError{ErrorCode::no_solution_found,
                     formatted("{} has no solution of nonce {}: {}", run.path().native(), nonce,
                               printable(record.judgement.verdict.rejection->message))};
  return document;
}

void write_merged_solution(const StoredRun& run, const std::filesystem::path& output, const Context& context) {
  if (!run.complete())
    throw InputError{ErrorCode::run_incomplete,
                     formatted("{} is not finished: it lacks {}", run.path().native(), run.missing())};
  if (run.job().folder_scoring) return write_as_kept(run, 0, output);
  const Instances instances{run, context};
  const auto [instance, description] = instances.of(0, context);
  instances.challenge().check_output(instance, output);
  instances.challenge().write_solution(merge_shards(run, instances.challenge(), instance, description.hash, context),
                                       output, context);
}

}  // namespace

void write_answer(const AnyChallenge& challenge, const AnySolution& solution, bool is_valid,
                  const std::filesystem::path& output, const Context& context) {
  if (is_valid || challenge.info().folder) return challenge.write_solution(solution, output, context);
  const auto bytes_as = [&](const std::string& name) {
    const NamedMemoryFile file{name};
    challenge.write_solution(solution, file.path(), context);
    return std::string{InputFile{file.path()}.bytes()};
  };
  const std::filesystem::path compact = challenge.compact_solution_name();
  std::string bytes;
  try {
    bytes = bytes_as(output.extension() == compact.extension() ? compact.string() : "solution.txt");
  } catch (const InputError& error) {
    context.progress.warn(formatted("{}; it is written as a {} file", error.what(), compact.extension().native()));
    bytes = bytes_as(compact);
  }
  write_file(output, bytes);
}

void require_nonce(const StoredRun& run, std::uint64_t nonce) {
  const Job& job = run.job();
  if (job.kind != JobKind::batch)
    throw InputError{ErrorCode::unsupported,
                     formatted("{} is one instance in shards, so it has no nonces", run.path().native())};
  if (!job.has_unit(nonce))
    throw InputError{ErrorCode::no_such_nonce,
                     formatted("{} has the nonces {}, and not {}", run.path().native(), job.units_text(), nonce)};
}

report::Document show(const StoredRun& run, const ShowOptions& options, const Context& context) {
  run.require_intact();
  const Job& job = run.job();
  report::Document document;
  if (options.nonce || (options.output && job.kind == JobKind::batch)) {
    if (!options.nonce && job.count > 1)
      throw InputError{ErrorCode::missing_argument, "say whose solution to write, with --nonce N"};
    document = show_nonce(run, options.nonce.value_or(job.first), options.output, context);
  } else {
    if (options.output) write_merged_solution(run, *options.output, context);
    document = whole_run(run, options.logs);
  }
  if (!options.output) return document;
  document.add({{"output", options.output->string()}});
  if (*options.output != "-") document.show(Role::heading, "The solution is written to " + options.output->string());
  return document;
}

}  // namespace seedjudge::runs
