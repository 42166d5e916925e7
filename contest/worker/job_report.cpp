#include "contest/worker/job_report.hpp"

#include "runs/store/format.hpp"

namespace seedjudge::contest {
namespace {

std::string text_in_list(const Json& item) { return text_at(Json{{"item", item}}, "item"); }

template <class Line>
Line journal_line_in(const std::string& text) {
  runs::JournalLine line = runs::parse_line(text);
  if (!std::holds_alternative<Line>(line)) throw InputError{ErrorCode::bad_json, "a line is of the wrong kind"};
  return std::get<Line>(std::move(line));
}

Json instance_reports_json(const std::vector<InstanceReport>& reports) {
  Json list = Json::array();
  for (const InstanceReport& report : reports) {
    Json& json =
        list.emplace_back(Json{{"case", report.case_number}, {"record", line_json(runs::RecordLine{report.record})}});
    if (report.solution_file) json["solution_file"] = report.solution_file->hex();
  }
  return list;
}

std::vector<InstanceReport> instance_reports_in(const Json& list) {
  std::vector<InstanceReport> reports;
  for (const Json& json : list) {
    reports.push_back({integer_at(json, "case"), journal_line_in<runs::RecordLine>(text_at(json, "record")).record});
    if (json.contains("solution_file"))
      reports.back().solution_file = digest_in("solution_file", text_at(json, "solution_file"));
  }
  return reports;
}

}  // namespace

Json offer_json(const WorkerOffer& offer) {
  return {{"worker", offer.id},         {"host", offer.host},       {"machine", offer.machine},
          {"hardware", offer.hardware}, {"has_gpu", offer.has_gpu}, {"generators", offer.generators}};
}

WorkerOffer offer_in(const Json& json) {
  WorkerOffer offer{text_at(json, "worker"), text_at(json, "host"), text_at(json, "machine"), text_at(json, "hardware"),
                    json.value("has_gpu", Json{}) == true};
  for (const Json& generator : list_at(json, "generators")) offer.generators.push_back(text_in_list(generator));
  return offer;
}

Json order_json(const JobOrder& order) {
  return {{"id", order.id},
          {"attempt", order.attempt},
          {"board", order.board},
          {"built_in", order.solver.built_in},
          {"settings", json_of(order.solver.settings)},
          {"device", name_of(order.solver.device)},
          {"terms", text_of(order.terms)},
          {"seed", order.seed.hex()},
          {"first_nonce", order.first_nonce},
          {"nonces", order.nonces},
          {"verify_time", order.verify_time.count()},
          {"is_final", order.is_final},
          {"kept_bytes", order.kept_bytes}};
}

JobOrder order_in(const Json& json) {
  return {integer_at(json, "id"),
          integer_at(json, "attempt"),
          text_at(json, "board"),
          {text_at(json, "built_in"), settings_in(json.value("settings", Json::object())),
           text_at(json, "device") == name_of(Device::gpu) ? Device::gpu : Device::cpu},
          parse_terms(text_at(json, "terms")),
          Seed::from_text(text_at(json, "seed")),
          integer_at(json, "first_nonce"),
          integer_at(json, "nonces"),
          Duration{integer_at(json, "verify_time")},
          json.value("is_final", Json{}) == true,
          integer_at(json, "kept_bytes")};
}

Json report_json(const JobReport& report) {
  Json json{{"build_log", report.build_log},
            {"machine", line_json(runs::MachineLine{.machine = report.machine})},
            {"runs", Json::array()},
            {"public", instance_reports_json(report.shown)},
            {"hidden", instance_reports_json(report.hidden)}};
  if (report.failure) json["failure"] = *report.failure;
  for (const runs::Job& job : report.runs) json["runs"].push_back(runs::job_json(job));
  return with_format(api_format, json);
}

JobReport report_in(const Json& json) {
  JobReport report{.build_log = text_at(json, "build_log"),
                   .machine = journal_line_in<runs::MachineLine>(text_at(json, "machine")).machine,
                   .shown = instance_reports_in(list_at(json, "public")),
                   .hidden = instance_reports_in(list_at(json, "hidden"))};
  if (json.contains("failure")) report.failure = text_at(json, "failure");
  for (const Json& job : list_at(json, "runs")) report.runs.push_back(runs::parse_job(text_in_list(job)));
  return report;
}

Settings settings_in(const Json& object) {
  Settings settings;
  for (const auto& item : object.items()) settings.add(item.key(), text_in_list(item.value()));
  return settings;
}

std::optional<double> value_of(const runs::Record& record, const Terms& terms) {
  constexpr Seconds shortest_time{1e-6};
  if (!record.valid()) return std::nullopt;
  if (terms.ranking == Ranking::time) return -std::max(record.timings.of("solve"), shortest_time).count();
  return oriented(record.judgement.verdict.quality.value_or(0).number(), terms.better);
}

}  // namespace seedjudge::contest
