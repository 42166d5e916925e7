#include "arena/bench/fields.hpp"

#include "common/report/csv.hpp"
#include "common/text/format.hpp"

namespace seedjudge {
namespace {

constexpr std::int64_t csv_version = 1;

struct Field {
  std::string name;
  std::optional<decltype(Fact::value)> value;
};

std::vector<Field> all_fields(const BenchRow& row) {
  std::vector<Field> fields{{"track", row.track},
                            {"instance_hash", row.instance_hash},
                            {"solver", row.solver},
                            {"device", std::string{name_of(row.device)}},
                            {"valid", row.measured.has_value()}};
  const auto add = [&](std::string name, bool present, auto value) {
    fields.push_back({std::move(name)});
    if (present) fields.back().value = std::move(value);
  };
  const auto add_spread = [&](const std::string& prefix, bool present, const Spread& spread) {
    add(prefix + "seconds", present, spread.median.count());
    add(prefix + "seconds_min", present, spread.least.count());
    add(prefix + "seconds_max", present, spread.most.count());
  };
  const auto add_figure = [&](std::string name, std::optional<double> figure, double unit = 1) {
    add(std::move(name), figure.has_value(), figure.value_or(0) / unit);
  };
  const Measurement measured = row.measured.value_or(Measurement{});
  add("reason", !row.measured, row.failure);
  add_spread("", row.measured.has_value(), measured.total);
  add_spread("resident_", measured.resident.has_value(), measured.resident.value_or(Spread{}));
  add("baseline", !row.baseline.empty(), row.baseline);
  add_figure("speedup", row.speedup);
  add_figure("speedup_with_transfers", row.total_speedup);
  add_figure("gb_per_s", row.bytes_per_second, 1e9);
  add_figure("gflop_per_s", row.flops_per_second, 1e9);
  add_figure("copy_share", row.copy_share);
  add("bytes", measured.workload.bytes > 0, static_cast<std::int64_t>(measured.workload.bytes));
  add("peak_device_bytes", measured.peak_device_bytes.has_value(),
      static_cast<std::int64_t>(measured.peak_device_bytes.value_or(0)));
  add("quality", measured.quality.has_value(), measured.quality.value_or(0));
  return fields;
}

struct CsvCell {
  std::string operator()(bool value) const { return value ? "true" : "false"; }
  std::string operator()(std::int64_t value) const { return std::to_string(value); }
  std::string operator()(double value) const { return shortest_text(value); }
  std::string operator()(const std::string& text) const { return csv_text(text); }
  std::string operator()(const std::vector<std::string>& texts) const {
    std::string joined;
    for (const std::string& text : texts) joined += joined.empty() ? text : ' ' + text;
    return (*this)(joined);
  }
};

std::vector<std::string> notes_of(const BenchRow& row) {
  std::vector<std::string> notes;
  for (const Fact& note : row.measured.value_or(Measurement{}).notes) {
    const auto* text = std::get_if<std::string>(&note.value);
    notes.push_back(formatted("{}={}", note.name, text != nullptr ? *text : std::visit(CsvCell{}, note.value)));
  }
  return notes;
}

}  // namespace

Facts fields_of(const BenchRow& row) {
  Facts facts;
  for (const Field& field : all_fields(row))
    if (field.value) facts.push_back({field.name, *field.value});
  facts.push_back({"proved", !row.sampled});
  facts.push_back({"fresh", row.fresh});
  if (!row.doubt.empty()) facts.push_back({"doubt", row.doubt});
  if (!row.stdout_tail.empty()) facts.push_back({"stdout_tail", row.stdout_tail});
  if (!row.stderr_tail.empty()) facts.push_back({"stderr_tail", row.stderr_tail});
  return facts;
}

std::string bench_csv(const BenchReport& report) {
  std::string names;
  std::string lines;
  for (const BenchRow& row : report.rows) {
    std::vector<Field> fields = all_fields(row);
    fields.push_back({"notes", notes_of(row)});
    for (const Facts* facts : {&report.setup, &report.machine})
      for (const Fact& fact : *facts) fields.push_back({fact.name, fact.value});
    fields.push_back({"doubt", row.doubt});
    fields.push_back({"proved", !row.sampled});
    names = "format";
    lines += std::to_string(csv_version);
    for (const Field& field : fields) {
      names += ',' + field.name;
      lines += formatted(",{}", field.value ? std::visit(CsvCell{}, *field.value) : "");
    }
    lines += '\n';
  }
  return formatted("{}\n{}", names, lines);
}

}  // namespace seedjudge
