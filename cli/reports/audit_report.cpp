#include "cli/reports/audit_report.hpp"

#include <cmath>

#include "cli/reports/report_text.hpp"
#include "cli/reports/run_text.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::cli {
namespace {

void add_sentences(Table& table, std::string label, const std::vector<std::string>& sentences) {
  for (const std::string& sentence : sentences) table.add(std::exchange(label, ""), printable(sentence));
}

/// Rounded down, so that a chance is never overstated.
std::string chance_text(double probability) { return formatted("{:.6g}%", std::floor(probability * 1e6 + 1e-6) / 1e4); }

std::string detection_text(const runs::Job& job, const runs::Detection& detection) {
  std::string text = formatted("finds one false {} among the {} it was drawn from with probability {}", job.unit_noun(),
                               detection.population, chance_text(detection.of_one));
  if (detection.of_hundredth == detection.of_one) return text;
  return formatted("{}; if 1% are false, with {}", text, chance_text(detection.of_hundredth));
}

std::string audit_outcome(const runs::Job& job, const runs::Audit& audit) {
  if (!audit.passed()) return formatted("{}{}", audit.fault_count, audit.fault_count == 1 ? " fault" : " faults");
  return formatted("{} verified again{}{}",
                   audit.whole ? "the merged solution" : formatted("{} of {}", audit.verified, job.count),
                   audit.failed > 0 ? formatted(", {} recorded as failed", audit.failed) : "",
                   audit.not_sampled > 0 ? formatted(", {} not sampled by a contest", audit.not_sampled) : "");
}

}  // namespace

std::string audit_text(const runs::Job& job, const runs::Audit& audit) {
  constexpr std::size_t most_shown = 10;
  Table table;
  std::vector<std::string> faults = audit.faults;
  if (audit.fault_count > most_shown) {
    faults.resize(most_shown);
    faults.push_back(formatted("and {} more", audit.fault_count - most_shown));
  }
  add_sentences(table, "faults", faults);
  add_sentences(table, "checked", audit.checked);
  add_sentences(table, "not checked", audit.not_checked);
  if (audit.detection) table.add("the sample", detection_text(job, *audit.detection));
  if (audit.passed() && audit.quality_mean)
    table.add("quality", formatted("mean {:.1f}, as recorded for the valid solutions", *audit.quality_mean));
  if (audit.whole) table.add_list("metrics", items_of(audit.whole->metrics));
  table.add_list("evidence", items_of(audit.evidence));
  add_solver_row(table, job);
  if (job.seed) table.add("seed", job.seed->hex());
  if (audit.root) table.add("root", audit.root->hex());
  if (audit.signer) table.add("signed by", *audit.signer);
  return formatted("{}{}: {}\n{}",
                   !audit.passed() ? "FAILED  "
                   : audit.sampled ? "SAMPLED  "
                                   : "PASSED  ",
                   job_title(job), audit_outcome(job, audit), table.text());
}

Facts audit_facts(const runs::Job& job, const runs::Audit& audit) {
  Facts facts = runs::facts_of(job);
  facts.push_back({"valid", audit.passed()});
  facts.push_back({"proved", audit.proved()});
  if (!audit.passed()) facts.push_back({"reason", audit.faults.front()});
  facts.push_back({"faults", audit.faults});
  for (const auto& [name, count] : {std::pair{"fault_count", audit.fault_count},
                                    {"finished", audit.units},
                                    {"verified", audit.verified},
                                    {"replayed", audit.replayed},
                                    {"hash_only", audit.hash_only},
                                    {"failed", audit.failed},
                                    {"not_sampled", audit.not_sampled}})
    facts.push_back({name, static_cast<std::int64_t>(count)});
  if (audit.passed() && audit.quality_mean) facts.push_back({"quality_mean", *audit.quality_mean});
  if (audit.detection) {
    facts.push_back({"detection_probability", audit.detection->of_one});
    facts.push_back({"detection_probability_one_percent", audit.detection->of_hundredth});
  }
  if (audit.root) facts.push_back({"root", audit.root->hex()});
  if (audit.signer) facts.push_back({"public_key", *audit.signer});
  if (audit.whole) runs::add_group(facts, "metrics", audit.whole->metrics);
  runs::add_group(facts, "evidence", audit.evidence);
  facts.push_back({"checked", audit.checked});
  facts.push_back({"not_checked", audit.not_checked});
  return facts;
}

}  // namespace seedjudge::cli
