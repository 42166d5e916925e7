#include "cli/reports/tig_text.hpp"

#include <algorithm>

#include "cli/reports/report_text.hpp"
#include "cli/reports/table.hpp"
#include "common/text/format.hpp"

namespace seedjudge::cli {

std::string tig_verification_text(const tig::Verification& verification, bool verbose) {
  if (!verification.verdict.valid()) return "";
  std::string parts;
  if (verbose)
    for (const hypergraph::PartId part : verification.partition)
      parts += formatted("{}{}", parts.empty() ? "" : ", ", part);
  return formatted("{}quality: {}\n", verbose ? formatted("partition: [{}]\n", parts) : "",
                   *verification.verdict.quality);
}

std::string tig_run_text(const tig::RunReport& report) {
  constexpr std::size_t most_faults = 10;
  const std::vector<tig::NonceResult>& results = report.results;
  Table table;
  table.add("solver", report.solver);
  table.add("nonces",
            formatted("{}..{}, of which {} were solved before", report.first, report.first + results.size() - 1,
                      std::ranges::count(results, true, &tig::NonceResult::resumed)));
  if (const auto cut_short = std::ranges::count(results, true, &tig::NonceResult::time_limited))
    table.add("time limit", formatted("it shaped {} of the solutions, so another run may give others", cut_short));
  for (std::size_t i = 0, faults = 0; i < results.size() && faults < most_faults; ++i) {
    if (results[i].quality) continue;
    table.add(formatted("nonce {}", report.first + i), "invalid: " + results[i].reason);
    ++faults;
  }
  std::vector<std::string> medians(report.bundle_medians.size());
  std::ranges::transform(report.bundle_medians, medians.begin(),
                         [](std::int64_t median) { return formatted("{}", median); });
  table.add("bundle size", formatted("{}", report.bundle_size));
  table.add_list("bundle medians", std::move(medians));
  table.add("Merkle root", report.root ? report.root->hex() : "none, as TIG's tree starts at nonce 0");
  std::string tail;
  for (const tig::NonceResult& result : results) tail += tails_text(result.stdout_tail, result.stderr_tail);
  return formatted(
      "{} of {} nonces of {} are valid\n{}{}Fuel and runtime signature are not reproduced, so these outputs cannot be "
      "sent to TIG's network.\n",
      report.valid(), results.size(), report.track, table.text(), tail);
}

}  // namespace seedjudge::cli
