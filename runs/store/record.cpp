#include "runs/store/record.hpp"

#include "common/hashing/merkle.hpp"
#include "runs/store/field_hash.hpp"

namespace seedjudge::runs {

Digest leaf_of(const Digest& job_hash, const Record& record) {
  const Verdict& verdict = record.judgement.verdict;
  // What a verifier measured before it rejected may depend on its randomness.
  const Facts none;
  return FieldHash::of("seedjudge/leaf/1", job_hash, record.unit, record.instance_hash, record.judgement.solution_hash,
                       record.valid(), verdict.quality, record.valid() ? verdict.metrics : none);
}

Digest details_of(const Record& record) {
  const Verdict& verdict = record.judgement.verdict;
  const Rejection rejection = verdict.rejection.value_or(Rejection{});
  return FieldHash::of("seedjudge/details/1", record.outcome, rejection.code, rejection.where, rejection.message,
                       verdict.metrics, verdict.evidence, record.time_limited, record.timings.steps, record.notes,
                       record.machine);
}

Digest root_of(std::span<const Digest> leaves) {
  const PairHash node = [](const Digest& left, const Digest& right) {
    return FieldHash::of("seedjudge/node/1", left, right);
  };
  return merkle_root(leaves, node).value_or(Digest{});
}

}  // namespace seedjudge::runs
