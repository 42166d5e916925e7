#include "arena/bench/bench_report.hpp"

#include <algorithm>

#include "arena/reports.hpp"
#include "common/report/figures.hpp"
#include "common/text/format.hpp"

namespace seedjudge {
namespace {

using report::Fields;
using report::Role;
using report::unless_empty;
using report::Value;
using report::when;

std::string milliseconds(double seconds) { return formatted("{:.3f}", 1e3 * seconds); }
std::string megabytes(double bytes) { return formatted("{:.0f}", bytes / 1e6); }
std::string one_decimal(double value) { return formatted("{:.1f}", value); }
std::string two_decimals(double value) { return formatted("{:.2f}", value); }
std::string whole_percent(double share) { return formatted("{:.0f}%", 100 * share); }

Value billions(std::optional<double> rate) { return rate ? Value(*rate / 1e9) : Value(); }

Fields time_columns(const std::string& key, const char* label, const std::optional<statistics::Spread>& measured) {
  const statistics::Spread times = measured.value_or(statistics::Spread{});
  const bool known = measured.has_value();
  return {{key, when(known, times.median), label, milliseconds},
          {key + "_min", when(known, times.least)},
          {key + "_max", when(known, times.most)},
          {"", when(known, (times.most - times.least) / times.median), "spread", whole_percent}};
}

/// The columns that come before the setup and the machine in CSV. Their order there is fixed.
Fields first_columns(const BenchRow& row) {
  const Measurement measured = row.measured.value_or(Measurement{});
  return Fields{{"track", row.track},
                {"instance_hash", row.instance_hash},
                {"solver", row.solver, "solver"},
                {"device", name_of(row.device)},
                {"valid", row.measured.has_value()},
                {"reason", when(!row.measured, row.failure)}} +
         time_columns("seconds", "total ms", row.measured ? std::optional{measured.total} : std::nullopt) +
         time_columns("resident_seconds", "device ms", measured.resident) +
         Fields{{"baseline", unless_empty(row.baseline)},
                {"speedup", row.speedup, "speed-up", two_decimals},
                {"speedup_with_transfers", row.total_speedup},
                {"", when(measured.resident.has_value(), row.total_speedup), "with transfers", two_decimals},
                {"gb_per_s", billions(row.bytes_per_second), "GB/s", one_decimal},
                {"gflop_per_s", billions(row.flops_per_second), "GFLOP/s", one_decimal},
                {"copy_share", row.copy_share, "of copy", pages::percent_figure},
                {"bytes", when(measured.workload.bytes > 0, static_cast<std::int64_t>(measured.workload.bytes))},
                {"peak_device_bytes", measured.peak_device_bytes, "peak MB", megabytes},
                report::quality_field(measured.quality),
                {"notes", when(row.measured.has_value(), measured.notes)}};
}

/// The columns that end a line of CSV. A new column goes last, so that the others keep their places.
Fields last_columns(const BenchRow& row) {
  const Value protocol = row.measured && row.measured->protocol ? Value(row.measured->protocol->count()) : Value();
  return {{"doubt", unless_empty(row.doubt)},
          {"proved", !row.sampled},
          {"protocol_seconds", protocol, "protocol ms", milliseconds}};
}

void show_track(report::Document& document, std::span<const BenchRow> rows) {
  const BenchRow& first = rows.front();
  document.show(Role::heading, (first.track.empty() ? "" : first.track + ", ") +
                                   (first.baseline.empty() ? "with no baseline" : "against " + first.baseline));
  std::vector<Fields> table;
  for (const BenchRow& row : rows) table.push_back(first_columns(row) + last_columns(row));
  document.show(report::Table::of(std::move(table)));
  for (const BenchRow& row : rows) {
    document.show(row.solver, row.measured ? Value(row.measured->notes) : Value("FAILED: " + row.failure));
    document.show(row.solver, when(row.sampled, formatted("SAMPLED: {}", sample_remark)));
    document.show(row.solver, row.doubt);
  }
  for (const BenchRow& row : rows) show_log(document, row.stdout_tail, row.stderr_tail);
}

}  // namespace

report::Document report_of(const BenchReport& bench) {
  report::Document document;
  for (auto first = bench.rows.begin(); first != bench.rows.end();) {
    const auto next =
        std::find_if(first, bench.rows.end(), [&](const BenchRow& row) { return row.track != first->track; });
    show_track(document, {first, next});
    first = next;
  }
  const bool sampled = std::ranges::any_of(bench.rows, &BenchRow::sampled);
  const Fields setup = report::fields_of(bench.setup);
  document.show(Role::verdict,
                formatted("Times are medians, and every answer was verified{}", sampled ? ", some on a sample" : ""));
  document.add(setup);
  document.add({{"", setup, "setup"},
                {"machine", bench.machine, "machine"},
                {"valid", bench.succeeded()},
                {"proved", !sampled}});

  std::vector<Fields> results;
  std::vector<Fields> lines;
  for (const BenchRow& row : bench.rows) {
    results.push_back(first_columns(row) + last_columns(row) +
                      Fields{{"fresh", row.fresh},
                             {"stdout_tail", unless_empty(row.stdout_tail)},
                             {"stderr_tail", unless_empty(row.stderr_tail)}});
    lines.push_back(first_columns(row) + setup + report::fields_of(bench.machine) + last_columns(row));
  }
  document.add("results", report::Table::of(std::move(results)));
  document.csv = report::Table::of(std::move(lines));
  return document;
}

}  // namespace seedjudge
