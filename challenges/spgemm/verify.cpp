#include "challenges/spgemm/verify.hpp"

#include "challenges/spgemm/projection_check.hpp"
#include "challenges/spgemm/row_check.hpp"

namespace seedjudge::spgemm {

Verdict verify_product(const Instance& instance, const sparse::Matrix& answer, const Seed& entropy,
                       ThreadPool& threads) {
  sparse::Fault malformed = sparse::find_wrong_shape(answer, instance.result_shape());
  if (!malformed) malformed = sparse::find_bad_rows(answer);
  if (malformed)
    return {.rejection = malformed, .evidence = {{"check", std::string{"structure"}}, {"error_probability", 0.0}}};

  const sparse::Matrix csr = to_csr(answer, threads);
  if (instance.largest_entry)
    return {.rejection = check_by_projection(instance, csr, entropy, threads),
            .evidence = {{"check", std::string{"random_projection"}},
                         {"error_probability", projection_error_probability(*instance.largest_entry)}}};

  const RowFindings findings = check_by_recomputing(instance, csr, threads);
  return {.rejection = findings.fault,
          .evidence = {{"check", std::string{"recomputed"}},
                       {"error_probability", 0.0},
                       {"bit_exact", !findings.fault && findings.bit_exact}}};
}

}  // namespace seedjudge::spgemm
