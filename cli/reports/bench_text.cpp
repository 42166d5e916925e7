#include "cli/reports/bench_text.hpp"

#include <algorithm>

#include "cli/reports/report_text.hpp"
#include "cli/reports/table.hpp"
#include "common/text/format.hpp"

namespace seedjudge::cli {
namespace {

using Cells = std::vector<std::string>;

const Cells headings{"solver",         "resident ms", "spread", "total ms", "spread",  "speed-up",
                     "with transfers", "GFLOP/s",     "GB/s",   "of copy",  "peak MB", "quality"};

std::string figure(const char* format, std::optional<double> value, double unit = 1) {
  return value ? formatted(fmt::runtime(format), *value / unit) : "";
}

Cells cells_of(const BenchRow& row) {
  Cells cells{row.solver};
  if (!row.measured) return cells;
  const Measurement& measured = *row.measured;
  for (const auto& spread : {measured.resident, std::optional{measured.total}}) {
    cells.push_back(spread ? formatted("{:.3f}", 1e3 * spread->median.count()) : "");
    cells.push_back(spread ? formatted("{:.0f}%", 100 * (spread->most - spread->least) / spread->median) : "");
  }
  cells.insert(cells.end(),
               {figure("{:.2f}", row.speedup), measured.resident ? figure("{:.2f}", row.total_speedup) : "",
                figure("{:.1f}", row.flops_per_second, 1e9), figure("{:.1f}", row.bytes_per_second, 1e9),
                figure("{:.1f}%", row.copy_share, 0.01), figure("{:.0f}", measured.peak_device_bytes, 1e6),
                measured.quality ? std::to_string(*measured.quality) : ""});
  return cells;
}

std::string aligned(std::vector<Cells> rows) {
  for (Cells& cells : rows) cells.resize(headings.size());
  rows.insert(rows.begin(), headings);
  return in_columns(rows);
}

std::string track_text(std::span<const BenchRow> rows) {
  std::vector<Cells> cells;
  Table remarks;
  std::string complaints;
  for (const BenchRow& row : rows) {
    cells.push_back(cells_of(row));
    if (row.measured)
      remarks.add_list(row.solver, items_of(row.measured->notes));
    else
      remarks.add(row.solver, "FAILED: " + row.failure);
    if (row.sampled) remarks.add(row.solver, formatted("SAMPLED: {}", sample_remark));
    if (!row.doubt.empty()) remarks.add(row.solver, row.doubt);
    complaints += tails_text(row.stdout_tail, row.stderr_tail);
  }
  const BenchRow& first = rows.front();
  return formatted("{}{}\n{}{}{}\n", first.track,
                   first.baseline.empty() ? ", with no baseline" : ", against " + first.baseline, aligned(cells),
                   remarks.text(), complaints);
}

}  // namespace

std::string bench_text(const BenchReport& report) {
  std::string text;
  for (auto first = report.rows.begin(); first != report.rows.end();) {
    const auto next =
        std::find_if(first, report.rows.end(), [&](const BenchRow& row) { return row.track != first->track; });
    text += track_text({first, next});
    first = next;
  }
  Table table;
  table.add_list("setup", items_of(report.setup));
  table.add_list("machine", items_of(report.machine));
  const bool sampled = std::ranges::any_of(report.rows, &BenchRow::sampled);
  return formatted("{}Times are medians, and every answer was verified{}{}", text,
                   sampled ? ", some on a sample\n" : "\n", table.text());
}

}  // namespace seedjudge::cli
