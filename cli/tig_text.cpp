#include "cli/tig_text.hpp"

#include <algorithm>

#include "cli/report_text.hpp"
#include "cli/table.hpp"

namespace seedjudge::cli {

std::string tig_verification_text(const tig::Verification& verification, bool verbose) {
  if (!verification.verdict.valid()) return "";
  std::string parts;
  if (verbose)
    for (const hypergraph::PartId part : verification.partition) parts += concat(parts.empty() ? "" : ", ", part);
  return concat(verbose ? concat("partition: [", parts, "]\n") : "", "quality: ", *verification.verdict.quality, '\n');
}

std::string tig_run_text(const tig::RunReport& report) {
  constexpr std::size_t most_faults = 10;
  const std::vector<tig::NonceResult>& results = report.results;
  Table table;
  table.add("solver", report.solver);
  table.add("nonces", concat(report.first, "..", report.first + results.size() - 1, ", of which ",
                             std::ranges::count(results, true, &tig::NonceResult::resumed), " were solved before"));
  if (const auto cut_short = std::ranges::count(results, true, &tig::NonceResult::time_limited))
    table.add("time limit", concat("it shaped ", cut_short, " of the solutions, so another run may give others"));
  for (std::size_t i = 0, faults = 0; i < results.size() && faults < most_faults; ++i) {
    if (results[i].quality) continue;
    table.add(concat("nonce ", report.first + i), "invalid: " + results[i].reason);
    ++faults;
  }
  std::vector<std::string> medians(report.bundle_medians.size());
  std::ranges::transform(report.bundle_medians, medians.begin(), [](std::int64_t median) { return concat(median); });
  table.add("bundle size", concat(report.bundle_size));
  table.add_list("bundle medians", std::move(medians));
  table.add("Merkle root", report.root ? report.root->hex() : "none, as TIG's tree starts at nonce 0");
  std::string tail;
  for (const tig::NonceResult& result : results) tail += tails_text(result.stdout_tail, result.stderr_tail);
  return concat(report.valid(), " of ", results.size(), " nonces of ", report.track, " are valid\n", table.text(), tail,
                "Fuel and runtime signature are not reproduced, so these outputs cannot be sent to TIG's network.\n");
}

}  // namespace seedjudge::cli
