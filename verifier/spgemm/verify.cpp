// The verdict on a sparse product. If the instance has a `largest_entry`, the answer is checked by a random projection,
// and otherwise by recomputing every row. No solver uses this folder's arithmetic.
//
// Besides this folder, a verdict rests on challenges/sparse/structure.*, which checks inputs too, on `to_csr` in
// challenges/sparse/matrix.cpp, and on the bound `largest_entry` from challenges/spgemm/instance.cpp.
#include "challenges/registry.hpp"
#include "challenges/spgemm/challenge.hpp"
#include "verifier/spgemm/projection_check.hpp"
#include "verifier/spgemm/row_check.hpp"

namespace seedjudge::spgemm {
namespace {

const ChallengeRegistration<SparseProduct> registration;

/// The rejection, if any, and the evidence for an untrusted answer in any layout.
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

}  // namespace

Verdict SparseProduct::verify(const Instance& instance, const sparse::Matrix& answer, const Seed& entropy,
                              const Context& context) {
  Verdict verdict = verify_product(instance, answer, entropy, context.threads);
  verdict.metrics = sizes_of(answer);
  verdict.metrics.push_back(count_fact("products", instance.products));
  verdict.workload = {.bytes = instance.a.bytes() + instance.b.bytes() + answer.bytes(),
                      .flops = 2 * instance.products};
  return verdict;
}

}  // namespace seedjudge::spgemm
