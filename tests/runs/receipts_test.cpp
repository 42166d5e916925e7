
#include "challenges/registry.hpp"
#include "runs/audit/audit.hpp"
#include "runs/audit/recheck.hpp"
#include "runs/audit/replay.hpp"
#include "runs/batch.hpp"
#include "runs/compare/runs.hpp"
#include "runs/store/format.hpp"
#include "runs/store/merge.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/support.hpp"
#include "verifier/recount.hpp"

namespace seedjudge::runs {
namespace {

using test::contains;
using test::Scratch;

const std::filesystem::path fixture = "tests/fixtures/runs-1/batch";

Audit audit_of(const std::filesystem::path& run, const AuditOptions& options = {}) {
  ThreadPool threads{2};
  return audit(StoredRun{run}, options, {threads});
}

/// Writes the fixture again with nonce 1 edited, and with every hash and the seal made to fit. An empty solution
/// is left out.
void forge(const std::filesystem::path& folder, const std::function<void(Record&, std::string&)>& edit) {
  const StoredRun honest{fixture};
  claim_folder(folder, honest.job());
  JournalWriter journal{folder, honest.job()};
  for (std::size_t position = 0; position < honest.size(); ++position) {
    Record record = honest.record(position);
    std::string solution;
    honest.read_solution(position, [&](std::string_view piece) { solution += piece; });
    if (record.unit == 1) edit(record, solution);
    journal.add(record, solution.empty() ? std::nullopt : std::optional<std::string_view>{solution});
  }
  write_manifest(folder, StoredRun{folder}.fresh_manifest());
}

TEST(StoredRun, AnyChangedByteFailsTheAuditAndNamesItsFile) {
  const Scratch scratch;
  std::filesystem::copy(fixture, scratch / "r", std::filesystem::copy_options::recursive);
  ASSERT_TRUE(audit_of(scratch / "r").passed());
  // A sample of none leaves the hashes to find it.
  const AuditOptions options{.sample = 0};
  for (const auto& [name, extent] : open_bundle(scratch / "r")) {
    const std::string sound = extent.read();
    std::fstream file{extent.file, std::ios::in | std::ios::out | std::ios::binary};
    for (std::size_t place = 0; place < sound.size(); ++place) {
      file.seekp(place).put(static_cast<char>(sound[place] ^ 1)).flush();
      const std::string fault = test::error_of<FormatError>([&] {
                                  if (const Audit audit = audit_of(scratch / "r", options); !audit.passed())
                                    throw FormatError{audit.faults.front()};
                                }).message;
      const bool loses_last_line = name.ends_with(records_suffix) && place + 1 == sound.size();
      ASSERT_TRUE(contains(fault, loses_last_line ? "no record of nonce" : name)) << "byte " << place;
      file.seekp(place).put(sound[place]).flush();
    }
  }
}

TEST(StoredRun, AForgeryWithSoundHashesIsNamed) {
  using Edit = std::function<void(Record&, std::string&)>;
  const std::vector<std::pair<Edit, std::string>> forgeries{
      {[](Record& record, std::string&) { record.judgement.verdict.quality = *record.judgement.verdict.quality + 1; },
       "its quality is recorded as"},
      {[](Record& record, std::string&) { record.judgement.verdict.metrics.front().value = 1; }, "its metric 'km1'"},
      {[](Record& record, std::string&) { record.instance_hash.bytes[0] ^= 1; }, "its instance hash"},
      {[](Record& record, std::string&) { record.judgement.verdict = {.rejection = Rejection{}}; },
       "it is recorded as rejected"},
      {[](Record& record, std::string& solution) {
         record.judgement.verdict.quality = *record.judgement.verdict.quality + 1;
         solution.clear();
       },
       "there is no solution to verify"},
      {[](Record&, std::string& solution) { solution.insert(0, "x"); }, "its solution is malformed"},
      {[](Record&, std::string& solution) { solution[0] = solution[0] == '1' ? '2' : '1'; },
       "its solution is not the one"}};
  for (const auto& [edit, cause] : forgeries) {
    const Scratch scratch;
    forge(scratch / "r", edit);
    const Audit audit = audit_of(scratch / "r");
    ASSERT_EQ(audit.faults.size(), 1) << cause;
    EXPECT_TRUE(contains(audit.faults.front(), "nonce 1: " + cause));
  }
}

TEST(StoredRun, AWithheldSolutionEscapesNoSampleAndNoReplay) {
  const Scratch scratch;
  forge(scratch / "r", [](Record& record, std::string& solution) {
    record.judgement.verdict.quality = *record.judgement.verdict.quality + 1;
    record.time_limited = true;
    solution.clear();
  });
  const StoredRun forged{scratch / "r"};
  for (const AuditOptions& options : {AuditOptions{.sample = 1}, {.replay = replay_request(forged, {}, Device::cpu)}})
    EXPECT_TRUE(contains(audit_of(scratch / "r", options).faults.at(0), "nonce 1: there is no solution to verify"));
}

TEST(StoredRun, ABadNonceCannotBeShed) {
  const Scratch scratch;
  ThreadPool threads{1};
  const auto compared = [&](const char* name) {
    return compare_runs(std::vector{scratch / name, fixture}, default_confidence, {threads});
  };
  forge(scratch / "unsampled", [](Record& record, std::string& solution) {
    record = {.unit = record.unit, .outcome = std::string{not_sampled}};
    record.judgement.verdict.rejection.emplace();
    solution.clear();
  });
  EXPECT_TRUE(contains(audit_of(scratch / "unsampled").faults.at(0), "passes over 1 nonce as not sampled"));
  EXPECT_EQ(compared("unsampled").entrants.front().pending, 1);

  forge(scratch / "foreign", [](Record& record, std::string&) { record.instance_hash.bytes[0] ^= 1; });
  EXPECT_TRUE(test::matches(test::error_of<InputError>([&] { compared("foreign"); }),
                            test::because(ErrorCode::results_disagree, "nonce 1")));
}

TEST(StoredRun, TheSignatureCoversTimesAndTheRootDoesNot) {
  const Scratch scratch;
  forge(scratch / "r", [](Record& record, std::string&) { record.timings.steps.front().second /= 100; });
  const Manifest honest = *StoredRun{fixture}.manifest();
  Manifest forged = *StoredRun{scratch / "r"}.manifest();
  EXPECT_EQ(forged.root, honest.root);
  forged.signature = honest.signature;
  write_manifest(scratch / "r", forged);
  EXPECT_TRUE(contains(audit_of(scratch / "r").faults.at(0), "the signature is false"));
  write_manifest(scratch / "r", honest);
  EXPECT_TRUE(contains(audit_of(scratch / "r").faults.at(0), "not those that were sealed"));
}

TEST(StoredRun, SamplesDifferFromAuditToAudit) {
  const Scratch scratch;
  forge(scratch / "r",
        [](Record& record, std::string&) { record.judgement.verdict.quality = *record.judgement.verdict.quality + 1; });
  // One sample in three meets the forgery, so all of 60 agree less than once in 10^10 times.
  std::set<bool> verdicts;
  for (int round = 0; round < 60 && verdicts.size() < 2; ++round)
    verdicts.insert(audit_of(scratch / "r", {.sample = 1}).passed());
  EXPECT_EQ(verdicts.size(), 2);
  EXPECT_DOUBLE_EQ(chance_to_detect(100, 10, 1), 0.1);
  EXPECT_DOUBLE_EQ(chance_to_detect(5, 2, 2), 1 - 3.0 / 5 * 2 / 4);
  EXPECT_EQ(chance_to_detect(5, 4, 2), 1);
}

TEST(StoredRun, KeepsItsRootAndSignatureWithSomeSolutionsLeftOut) {
  const Scratch scratch;
  ThreadPool threads{1};
  const std::array parts{StoredRun{fixture}};
  merge_runs(parts, scratch / "r.tar", {.keeps_solution = [](std::uint64_t unit) { return unit == 2; }}, {threads});
  const Audit audit =
      audit_of(scratch / "r.tar",
               {.root = parts[0].root(), .public_key = parts[0].manifest()->signature->public_key, .partial = true});
  EXPECT_TRUE(audit.passed());
  EXPECT_EQ(audit.verified, 1);
  EXPECT_EQ(audit.not_checked.front(), "the verdicts of 2 nonces with only the solution's hash");

  const std::string archive = scratch.read("r.tar");
  EXPECT_THROW(StoredRun{scratch.write("short.tar", archive.substr(0, 700))}, FormatError);
  EXPECT_THROW(StoredRun{scratch.write("empty.tar", "")}, InputError);
}

TEST(StoredRun, ALeafIsWhatTheManualSays) {
  const Digest job{{1}};
  const Record record{
      .unit = 7, .instance_hash = {{2}}, .judgement = {{.quality = -3, .metrics = {{"cut", 5}}}, Digest{{4}}}};
  Sha256 hash;
  hash.add_text("seedjudge/leaf/1").add_array(job.bytes).add_number(7L).add_array(record.instance_hash.bytes);
  hash.add_number(1L).add_array(Digest{{4}}.bytes).add_number(1L).add_number(1L).add_number(-3L);
  hash.add_number(1L).add_number(3L).add_text("cut").add_number(1L).add_number(5L);
  EXPECT_EQ(leaf_of(job, record), hash.finish());
}

TEST(StoredRun, KeepsAFractionToItsLastBit) {
  const Digest job{{1}};
  const Record record{.unit = 7, .judgement = {{.quality = 0.1 + 0.2}, Digest{{4}}}};
  Sha256 hash;
  hash.add_text("seedjudge/leaf/1").add_array(job.bytes).add_number(7L).add_array(record.instance_hash.bytes);
  hash.add_number(1L).add_array(Digest{{4}}.bytes).add_number(1L).add_number(2L).add_number(0x3fd3333333333334L);
  const Record stored = std::get<RecordLine>(parse_line(line_json(RecordLine{record}))).record;
  EXPECT_EQ(leaf_of(job, stored), hash.add_number(0L).finish());
  EXPECT_EQ(contradiction(stored.judgement.verdict, {.quality = 0.3}),
            "its quality is recorded as 0.30000000000000004, but is 0.3");
}

TEST(StoredRun, RefusesJobsThatReachOutsideOrPastItsLimits) {
  const auto fault_of = [](const std::string& json) { return test::error_of<FormatError>([&] { parse_job(json); }); };
  EXPECT_TRUE(test::matches(fault_of(job_json({.files = {{"inputs/../../x"}}})),
                            test::because(ErrorCode::bad_json, "inputs/../../x")));
  EXPECT_TRUE(
      test::matches(fault_of(job_json({.count = max_units + 1})), test::because(ErrorCode::bad_json, "1", "10000000")));
  EXPECT_TRUE(test::matches(fault_of(std::string(100'000, '[')), test::because(ErrorCode::limit_exceeded, "nested")));
  EXPECT_TRUE(test::matches(fault_of(R"({"format": 4})"), test::because(ErrorCode::unsupported_version, "4")));

  const Scratch scratch;
  const std::string outside = scratch.write("outside.hgr", "1 2\n1 2\n");
  claim_folder(scratch / "r", {.challenge = "hypergraph", .track = Settings::parse("parts=2"), .inputs = {outside}});
  EXPECT_TRUE(contains(audit_of(scratch / "r", {.partial = true}).faults.at(0), "no part of the run"));
}

TEST(GpuBatch, HasOneRootWithAnyOverlapAndPassesAnAuditOnTheCpu) {
  SKIP_WITHOUT_GPU();
  ThreadPool threads{4};
  for (const auto& [challenge, track, setting] : {std::array{"hypergraph", "n_h_edges=2000", "effort=fast"},
                                                  {"spgemm", "family=uniform,n=500", ""},
                                                  {"transpose", "family=rmat,scale=10", ""}}) {
    const Scratch scratch;
    const Request request{{find_challenge(challenge), Settings::parse(track), Seed::from_text("gpu")},
                          {.settings = Settings::parse(setting)}};
    const auto run_with = [&](unsigned jobs, const RunOptions& options) {
      RunPlan plan{request, options, Device::gpu};
      return run_batch(plan, {.nonces = {0, 8}, .jobs = jobs}, options, {threads, Device::gpu});
    };
    const RunSummary alone = run_with(1, {.folder = scratch / "alone"});
    EXPECT_EQ(run_with(2, {.folder = scratch / "two"}).manifest->root, alone.manifest->root);
    EXPECT_EQ(std::get<std::string>(alone.machine.front().value), "gpu");
    const StoredRun receipt{scratch / "alone"};
    const Audit replayed = audit(receipt, {.replay = replay_request(receipt, {}, Device::gpu)}, {threads});
    EXPECT_TRUE(replayed.passed()) << challenge;
    EXPECT_EQ(replayed.verified + replayed.replayed, 16);
  }
}

}  // namespace
}  // namespace seedjudge::runs
