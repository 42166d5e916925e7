#include "arena/challenge/self_test.hpp"

#include <algorithm>
#include <array>
#include <fstream>

#include "arena/pipeline.hpp"
#include "common/files/memory_file.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"
#include "solvers/solver.hpp"

namespace seedjudge {
namespace {

using State = SelfTest::Check::State;

struct Finding {
  State state;
  std::string text;
};

/// A valid answer that has been tampered with.
struct DamagedAnswer {
  std::string how;
  std::string bytes;
  bool may_be_valid = false;  ///< Half of a list of choices may be a list of choices too, only a poorer one.
};

bool has_negative_number(const std::string& answer) {
  return std::ranges::any_of(pieces_of(answer, " \t\n,[("), [](const std::string& word) {
    return word.starts_with('-') && word.find_first_of("0123456789") == 1;
  });
}

std::vector<DamagedAnswer> damaged_forms_of(const std::string& answer) {
  std::vector<DamagedAnswer> forms{{"cut in half", answer.substr(0, answer.size() / 2), /*may_be_valid=*/true},
                                   {"given twice", answer + '\n' + answer, /*may_be_valid=*/true},
                                   {"followed by nonsense", answer + "\n?! nonsense\n"}};
  const std::size_t start = answer.find_first_of("0123456789");
  if (start == std::string::npos || answer.find('\0') != std::string::npos) return forms;
  const std::size_t length = answer.find_first_not_of("0123456789.", start) - start;
  forms.push_back({"with nan for a number", std::string{answer}.replace(start, length, "nan")});
  const auto add_with = [&](const char* number) {
    forms.push_back({formatted("with {} for a number", number), std::string{answer}.replace(start, length, number),
                     /*may_be_valid=*/true});
  };
  // Where answers have negative numbers, -1 is no damage, and may be better by luck.
  if (!has_negative_number(answer)) add_with("-1");
  add_with("99999999999999999999");
  return forms;
}

std::string verdict_words(const Verdict& verdict) {
  if (!verdict.valid()) return verdict.rejection->message;
  return verdict.quality ? "it is valid, with quality " + verdict.quality->text() : "it is valid";
}

class SelfTester {
 public:
  SelfTester(const Request& request, const Resources& resources)
      : request_{request},
        challenge_{request.instance.challenge},
        source_{request.instance},
        resources_{resources},
        context_{resources.threads, Device::cpu, resources.progress} {}

  SelfTest run() {
    test_.subject = challenge_.name();
    check("the same seed gives the same instance", [&] { return generate_twice(); });
    if (!instance_) return std::move(test_);
    check("an empty answer is rejected", [&] { return judge_damaged({}); });
    check("nonsense is rejected", [&] { return judge_damaged({.bytes = "?! \xc2\xb2 nonsense\n"}); });
    check("the solver's answer is valid, each time", [&] { return solve_and_judge_twice(); });
    if (!answer_) return std::move(test_);
    for (const DamagedAnswer& damaged : damaged_forms_of(*answer_))
      check(formatted("the answer {} is rejected{}", damaged.how, damaged.may_be_valid ? ", or is worse" : ""),
            [&] { return judge_damaged(damaged); });
    return std::move(test_);
  }

 private:
  void check(std::string claim, const std::function<Finding()>& find) {
    Finding finding{State::failed};
    try {
      finding = find();
    } catch (const InputError& error) {
      if (error.code != ErrorCode::challenge_failed) throw;
      finding.text = error.what();
    }
    test_.checks.push_back({std::move(claim), finding.state, std::move(finding.text)});
  }

  Finding generate_twice() {
    const MadeInstance first = make_instance(source_, resources_);
    instance_ = first.instance;
    test_.subject = trim(formatted("{} {}", challenge_.name(), first.result.instance.track));
    const auto is_same = [&](const InstanceSource& source) {
      return make_instance(source, resources_).result.instance.hash == first.result.instance.hash;
    };
    if (!is_same(source_)) return {State::failed, "two runs differ, so the generator has randomness besides the seed"};
    const bool ignores_seed = source_.is_generated() && is_same(source_.at(Seed::from_text("another"), std::nullopt));
    return {State::passed, ignores_seed ? "but so does another seed" : ""};
  }

  Verdict verdict_on(std::string_view answer) {
    const NamedMemoryFile file{"solution.txt"};
    std::ofstream{file.path(), std::ios::binary} << answer;
    Timings unreported;
    Verdict verdict = Judge{challenge_, *instance_, context_}.judge_file(file.path(), unreported).verdict;
    if (const std::string& path = file.path().native();
        !verdict.valid() && verdict.rejection->message.starts_with(path))
      verdict.rejection->message.replace(0, path.size(), "the answer");
    return verdict;
  }

  Finding judge_damaged(const DamagedAnswer& damaged) {
    if (answer_ && trim(damaged.bytes) == trim(*answer_)) return {State::skipped, "that changes nothing"};
    const Verdict verdict = verdict_on(damaged.bytes);
    const bool is_worse =
        verdict.quality && quality_ &&
        (challenge_.info().better == Better::more ? verdict.quality < quality_ : verdict.quality > quality_);
    const bool is_sound = !verdict.valid() || (damaged.may_be_valid && is_worse);
    return {is_sound ? State::passed : State::failed, verdict_words(verdict)};
  }

  Finding solve_and_judge_twice() {
    const auto& folder = challenge_.info().folder;
    if (!request_.solver.name && !request_.solver.command &&
        (folder ? !folder->solver : solvers_of(challenge_.name()).empty()))
      return {State::skipped, "give --solver or --exec, so that a valid answer can be damaged"};
    const Result result = execute(Plan{request_, resources_.device}, {.instance = instance_}, resources_);
    if (result.rejected())
      return {State::failed, verdict_words(result.judgement->verdict) + result.solver->output_tails()};

    const NamedMemoryFile file{"solution.txt"};
    challenge_.write_solution(*result.solver->solution, file.path(), context_);
    std::ifstream stream{file.path(), std::ios::binary};
    answer_.emplace(std::istreambuf_iterator<char>{stream}, std::istreambuf_iterator<char>{});
    quality_ = result.judgement->verdict.quality;
    const Verdict again = verdict_on(*answer_);
    if (again.valid() && again.quality == quality_) return {State::passed, verdict_words(again)};
    return {State::failed,
            formatted("first {}, and then {}", verdict_words(result.judgement->verdict), verdict_words(again))};
  }

  const Request& request_;
  const AnyChallenge& challenge_;
  const InstanceSource source_;
  const Resources& resources_;
  const Context context_;
  std::optional<AnyInstance> instance_;
  std::optional<std::string> answer_;  ///< The solver's, if it is valid.
  std::optional<Quality> quality_;
  SelfTest test_;
};

}  // namespace

bool SelfTest::passed() const { return std::ranges::count(checks, State::failed, &Check::state) == 0; }

SelfTest self_test(const Request& request, const Resources& resources) { return SelfTester{request, resources}.run(); }

report::Document report_of(const SelfTest& test) {
  report::Document document;
  document.show(report::Role::verdict, formatted("{}  {}", test.passed() ? "PASSED" : "FAILED", test.subject));
  std::vector<report::Fields> rows;
  std::string lines;
  for (const auto& [claim, state, finding] : test.checks) {
    const char* word = std::array{"passed", "failed", "skipped"}.at(static_cast<int>(state));
    rows.push_back({{"check", claim}, {"state", word}, {"finding", report::unless_empty(finding)}});
    lines += formatted("  {:8} {}{}{}\n", state == State::failed ? "FAILED" : word, claim, finding.empty() ? "" : ": ",
                       finding);
  }
  document.show(report::Role::verbatim, lines);
  document.add({{"valid", test.passed()}, {"checks", std::move(rows)}});
  return document;
}

}  // namespace seedjudge
