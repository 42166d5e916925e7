#include "runs/audit/audit_report.hpp"

#include <cmath>

#include "common/report/figures.hpp"
#include "common/text/format.hpp"
#include "runs/summary.hpp"

namespace seedjudge::runs {
namespace {

/// It is rounded down, so that a chance is never overstated.
std::string chance_text(double probability) { return formatted("{:.6g}%", std::floor(probability * 1e6 + 1e-6) / 1e4); }

std::string detection_text(const Job& job, const Detection& detection) {
  std::string text = formatted("finds one false {} among the {} it was drawn from with probability {}", job.unit_noun(),
                               detection.population, chance_text(detection.of_one));
  if (detection.of_hundredth == detection.of_one) return text;
  return formatted("{}; if 1% are false, with {}", text, chance_text(detection.of_hundredth));
}

std::string audit_headline(const Job& job, const Audit& audit) {
  if (!audit.passed()) return formatted("FAILED  {}: {}", title_of(job), pages::counted(audit.fault_count, "fault"));
  const char* word = audit.has_gaps && audit.verified == 0 ? "UNVERIFIED" : audit.sampled ? "SAMPLED" : "PASSED";
  return formatted("{}  {}: {} verified again{}{}", word, title_of(job),
                   audit.whole ? "the merged solution" : formatted("{} of {}", audit.verified, job.count),
                   audit.failed > 0 ? formatted(", {} recorded as failed", audit.failed) : "",
                   audit.not_sampled > 0 ? formatted(", {} not sampled by a contest", audit.not_sampled) : "");
}

std::vector<std::string> first_faults(const Audit& audit) {
  constexpr std::size_t most_shown = 10;
  std::vector<std::string> faults = audit.faults;
  if (audit.fault_count <= most_shown) return faults;
  faults.resize(most_shown);
  faults.push_back(formatted("and {} more", audit.fault_count - most_shown));
  return faults;
}

}  // namespace

report::Document report_of(const Job& job, const Audit& audit) {
  report::Document document;
  document.show(report::Role::verdict, audit_headline(job, audit));
  document.show_lines("faults", first_faults(audit));
  document.show_lines("checked", audit.checked);
  document.show_lines("not checked", audit.not_checked);
  if (audit.detection)
    document.add({{"", detection_text(job, *audit.detection), "the sample"},
                  {"detection_probability", audit.detection->of_one},
                  {"detection_probability_one_percent", audit.detection->of_hundredth}});
  document.add({{"quality_mean", report::when(audit.passed(), audit.quality_mean), "quality",
                 [](double mean) { return formatted("mean {:.7g}, as recorded for the valid solutions", mean); }}});
  if (audit.whole) document.add({{"metrics", report::unless_empty(audit.whole->metrics), "metrics"}});
  document.add({{"evidence", report::unless_empty(audit.evidence), "evidence"}});
  document.add(fields_of(job));
  document.add({{"", report::hex_of(job.seed), "seed"},
                {"root", report::hex_of(audit.root), "root"},
                {"public_key", audit.signer, "signed by"},
                {"valid", audit.passed()},
                {"proved", audit.proved()},
                {"reason", audit.passed() ? report::Value() : audit.faults.front()},
                {"faults", audit.faults},
                {"fault_count", audit.fault_count},
                {"finished", audit.units},
                {"verified", audit.verified},
                {"replayed", audit.replayed},
                {"hash_only", audit.hash_only},
                {"failed", audit.failed},
                {"not_sampled", audit.not_sampled},
                {"checked", audit.checked},
                {"not_checked", audit.not_checked}});
  return document;
}

}  // namespace seedjudge::runs
