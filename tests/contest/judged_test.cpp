#include <cmath>
#include <set>

#include "common/random.hpp"
#include "contest/organiser/actions.hpp"
#include "contest/organiser/organiser.hpp"
#include "contest/organiser/roster.hpp"
#include "contest/referee/referee.hpp"
#include "contest/referee/standings.hpp"
#include "contest/rules/rules_file.hpp"
#include "contest/source/source_files.hpp"
#include "contest/store/jobs.hpp"
#include "tests/support/scratch.hpp"

namespace seedjudge::contest {
namespace {

constexpr std::string_view judged_rules =
    "[kernels]\nkind = judged\nchallenge = hypergraph\ntrack = n_h_edges=128\ninstances = 2\n";

/// A judged board whose workers are the test itself.
struct JudgedStage {
  explicit JudgedStage(std::string_view more_rules = "") {
    scratch.write("contest.ini", concat(judged_rules, more_rules));
    prepare_folder(store.folder());
    referee.emplace(read_rules(store.folder().rules()), store, [this] { return ClockReading{now}; });
  }

  std::int64_t enter(const std::string& name, const std::string& version = "1") {
    const Entrant entrant =
        store.write([&](Database& database) { return *bearer_of(database, issue_token(database, name)); });
    const std::string archive = pack_source({{"solver.ini", {"challenge = hypergraph\nrun = true " + version}}});
    return referee->enter(entrant, {"kernels", "solver"}, body_of(archive));
  }
  static WorkerOffer worker(const std::string& id, const std::string& hardware = "an abacus",
                            const std::string& kind = "") {
    return {id, "host", kind, hardware, /*has_gpu=*/false, {"hypergraph version 1"}};
  }
  std::optional<JobOrder> lease(const WorkerOffer& offer) {
    return store.write([&](Database& database) { return lease_job(database, referee->rules(), offer, now).order; });
  }
  /// Returns whether the server took the report, in which every instance has this quality.
  bool report(const JobOrder& order, const std::string& worker, int quality) {
    JobReport report{.runs = {{.challenge = "hypergraph", .solver = "solver"}}};
    for (std::int64_t nonce = order.first_nonce; nonce < order.first_nonce + order.nonces; ++nonce)
      report.hidden.push_back(
          {0, {.unit = static_cast<std::uint64_t>(nonce), .judgement = {{.quality = quality}, Digest{}}}});
    return store.write([&](Database& database) {
      const bool holds = renew_lease(database, order.id, worker, now);
      if (holds) finish_job(database, order.id, report, now);
      return holds;
    });
  }
  void let_leases_end() {
    now += 2 * lease_time;
    store.write([&](Database& database) { end_leases(database, now); });
  }
  std::shared_ptr<const Leaderboard> leaderboard() {
    return Standings{referee->board("kernels"), store}.current(Standings::Freshness::exact);
  }

  test::Scratch scratch;
  Instant now = current_instant();
  Store store{{scratch / ""}};
  std::optional<Referee> referee;
};

TEST(JudgedQueue, GivesADeadWorkersJobToAnotherAndCountsItOnce) {
  JudgedStage stage;
  stage.enter("ada");
  const JobOrder first = stage.lease(stage.worker("a")).value();
  EXPECT_FALSE(stage.lease(stage.worker("b")));
  EXPECT_EQ(stage.lease(stage.worker("a"))->id, first.id);

  stage.let_leases_end();
  const JobOrder second = stage.lease(stage.worker("b")).value();
  EXPECT_EQ(second.seed, first.seed);
  EXPECT_FALSE(stage.report(first, "a", 1));
  EXPECT_TRUE(stage.report(second, "b", 2));
  EXPECT_FALSE(stage.report(second, "b", 3));
  EXPECT_EQ(stage.leaderboard()->standings().at(0)->best().score, 2);
}

TEST(JudgedQueue, LetsEntrantsTakeTurns) {
  JudgedStage stage;
  for (const char* version : {"1", "2", "3"}) stage.enter("ada", version);
  const std::int64_t bobs = stage.enter("bob");
  EXPECT_EQ(stage.store.read([&](Database& database) { return place_in_queue(database, bobs); }), 2);

  std::vector<std::int64_t> order;
  while (const auto job = stage.lease(stage.worker("a"))) {
    order.push_back(job->attempt);
    stage.report(*job, "a", 0);
  }
  EXPECT_EQ(order, (std::vector<std::int64_t>{1, bobs, 2, 3}));
}

TEST(JudgedQueue, KeepsABoardOnOneKindOfMachine) {
  JudgedStage stage{"machine = abacus\n"};
  for (const char* name : {"ada", "bob", "cy"}) stage.enter(name);
  EXPECT_FALSE(stage.lease(stage.worker("a", "a slide rule")));
  EXPECT_TRUE(stage.lease(stage.worker("b", "an Abacus")));
  EXPECT_FALSE(stage.lease(stage.worker("c", "a faster abacus")));
  EXPECT_TRUE(stage.lease(stage.worker("d", "a faster abacus", /*kind=*/"abacus")));
}

TEST(JudgedQueue, GivesUpAJobThatBreaksEveryWorkerUntilItIsQueuedAgain) {
  JudgedStage stage;
  const std::int64_t id = stage.enter("ada");
  const auto status = [&] {
    return stage.store.read([&](Database& database) { return attempt_numbered(database, id).status; });
  };
  while (const auto job = stage.lease(stage.worker("a")))
    stage.store.write([&](Database& database) { fail_job(database, job->id, "a", "no disk", stage.now); });
  EXPECT_EQ(status(), Status::annulled);
  requeue(stage.store);
  EXPECT_EQ(status(), Status::queued);
}

TEST(JudgedQueue, DropsAReportThatRejudgingHasOvertaken) {
  JudgedStage stage;
  stage.enter("ada");
  const JobOrder before = stage.lease(stage.worker("a")).value();
  rejudge(stage.store, "kernels");
  EXPECT_FALSE(stage.report(before, "a", 1));
  EXPECT_EQ(stage.lease(stage.worker("a"))->seed, before.seed);
}

TEST(FinalRound, AlternatesTheEntriesOnANewSeed) {
  JudgedStage stage;
  std::set<std::string> seeds;
  for (const char* name : {"ada", "bob"}) {
    stage.enter(name);
    const JobOrder job = stage.lease(stage.worker("a")).value();
    seeds.insert(job.seed.hex());
    stage.report(job, "a", 5);
  }
  hold_final(stage.store, "kernels");
  std::map<std::int64_t, int> legs_of{{1, 0}, {2, 0}};
  while (const auto job = stage.lease(stage.worker("a"))) {
    EXPECT_TRUE(stage.leaderboard()->final_round()->places.empty());
    seeds.insert(job->seed.hex());
    ++legs_of[job->attempt];
    EXPECT_LE(std::abs(legs_of[1] - legs_of[2]), 1);
    stage.report(*job, "a", static_cast<int>(job->attempt));
  }
  EXPECT_EQ(seeds.size(), 2);
  EXPECT_EQ(legs_of[1], final_legs);
  const Place winner = stage.leaderboard()->final_round()->places.at(0);
  EXPECT_EQ(winner.entry.entrant, "bob");
  EXPECT_TRUE(winner.against_next->told_apart);
}

TEST(FinalRound, EndsWithoutAnEntryThatTheWorkersGiveUpAndTakesLatecomers) {
  JudgedStage stage;
  const auto work = [&](std::int64_t broken) {
    while (const auto job = stage.lease(stage.worker("a"))) {
      if (job->attempt != broken)
        stage.report(*job, "a", 1);
      else
        stage.store.write([&](Database& database) { fail_job(database, job->id, "a", "no compiler", stage.now); });
    }
    return stage.leaderboard()->final_round();
  };
  stage.enter("ada");
  const std::int64_t bobs = stage.enter("bob");
  work(0);
  hold_final(stage.store, "kernels");
  EXPECT_EQ(work(bobs)->places.size(), 1);
  EXPECT_EQ(work(bobs)->unjudged, std::vector<std::string>{"bob"});

  requeue(stage.store);
  stage.now = current_instant();
  stage.enter("cy");
  EXPECT_EQ(work(0)->places.size(), 2);
  add_to_final(stage.store, "kernels", "cy");
  EXPECT_EQ(work(0)->places.size(), 3);
}

TEST(JudgedQueue, LeavesAJobAtWhichAWorkerFailedToAnother) {
  JudgedStage stage;
  stage.enter("ada");
  const JobOrder job = stage.lease(stage.worker("a")).value();
  stage.store.write([&](Database& database) {
    for (const char* id : {"a", "b"}) note_worker(database, "lab", stage.worker(id), stage.now);
    fail_job(database, job.id, "a", "no compiler", stage.now);
  });
  EXPECT_FALSE(stage.lease(stage.worker("a")));
  EXPECT_TRUE(stage.lease(stage.worker("b")));
}

/// Each leg has luck of its own, which is much larger than the noise within it.
Entry timed_entry(double seconds, Random& random) {
  const auto noise = [&](double size) { return 1 + size * (static_cast<double>(random.below(2001)) / 1000 - 1); };
  ScoredAttempt attempt;
  for (int leg = 0; leg < final_legs; ++leg) {
    const double luck = noise(0.02);
    for (int instance = 0; instance < 8; ++instance) attempt.values.emplace_back(-seconds * luck * noise(0.002));
  }
  return judged_entry(Ranking::time, "", attempt);
}

TEST(PairedComparison, RarelySeparatesCopiesAndMostlySeparatesFivePercent) {
  Random random{1};
  const std::vector<std::size_t> legs(final_legs, 8);
  int copies = 0;
  int unlike = 0;
  for (int round = 0; round < 200; ++round) {
    const Entry usual = timed_entry(1, random);
    copies += compare_in_pairs(timed_entry(1, random), usual, Ranking::time, legs).told_apart ? 1 : 0;
    unlike += compare_in_pairs(timed_entry(0.95, random), usual, Ranking::time, legs).told_apart ? 1 : 0;
  }
  EXPECT_LE(copies, 6);
  EXPECT_GE(unlike, 195);
}

TEST(PairedComparison, PutsMoreSolvedInstancesFirstAndComparesTheRest) {
  const Entry steady = judged_entry(Ranking::time, "", {.values = {-2.0, -8.0}});
  const Entry rash = judged_entry(Ranking::time, "", {.values = {-1.0, std::nullopt}});
  EXPECT_DOUBLE_EQ(*steady.score, -4);
  EXPECT_TRUE(ranks_before(steady, rash));
  const PairedComparison pair = compare_in_pairs(steady, rash, Ranking::time);
  EXPECT_EQ(std::pair(pair.wins, pair.losses), (std::pair<std::int64_t, std::int64_t>{1, 1}));
  EXPECT_DOUBLE_EQ(*pair.lead, -0.5);
}

TEST(Roster, ReadsWhatSpreadsheetsSave) {
  for (const std::string_view text :
       {"Name,ID\nAda L,1\n\"B, Bob\",2\n", "\xef\xbb\xbfname;ID\r\n Ada L ;1\r\n;\r\nB, Bob;2",
        "sep=;\nFULL NAME;ID\nAda L;1\n\"B, Bob\";2\n", "ID\tEntrant\r1\tAda L\r2\tB, Bob\r\r",
        "format,entrant,token,ID\n1,Ada L,sj_0,1\n1,\"B, Bob\",,2\n"}) {
    const std::vector<RosterRow> roster = read_roster(text, "roster");
    ASSERT_EQ(roster.size(), 2) << text;
    EXPECT_EQ(roster[0].name, "Ada L");
    EXPECT_EQ(roster[1].name, "B, Bob");
    EXPECT_EQ(roster[1].details, (std::vector<std::pair<std::string, std::string>>{{"ID", "2"}}));
  }
  EXPECT_EQ(read_roster("First name,Last name\nAda,L\n", "roster").at(0).name, "Ada L");
  EXPECT_EQ(read_roster("ada\nbob\n", "roster").size(), 2);
  EXPECT_EQ(read_roster("Spring term\n\nTeam;Login\nred;ada\n", "roster").at(0).name, "ada");
  EXPECT_EQ(read_roster("Vorname;Nachname\nAda;L\n", "roster", "vorname+nachname").at(0).name, "Ada L");
  EXPECT_EQ(
      read_roster("Student,ID\n,Manual\n  Points Possible,\n\"L, Ada\",1\n\"Student, Test\",2\n", "roster").size(), 1);
}

TEST(Roster, NamesTheLineAndTheCauseOfAFault) {
  const auto expect_fault = [](std::string_view text, ErrorCode code, std::size_t line) {
    try {
      read_roster(text, "roster");
      ADD_FAILURE() << text;
    } catch (const FormatError& error) {
      EXPECT_EQ(std::pair(error.code, error.line), std::pair(code, line)) << error.what();
    }
  };
  expect_fault("name\nada\n\nAda\n", ErrorCode::duplicate, 4);
  expect_fault("name,id\n,1\n", ErrorCode::bad_value, 2);
  expect_fault("name,id\nB, Bob,1\n", ErrorCode::count_mismatch, 2);
  expect_fault("name\nada\n\"bob\n", ErrorCode::bad_syntax, 3);
  expect_fault("ada,1\nbob,2\n", ErrorCode::bad_header, 1);
  expect_fault("name\nZo\xeb\n", ErrorCode::bad_encoding, 2);
  expect_fault("name\n", ErrorCode::empty_file, 0);
}

TEST(Statement, KeepsHtmlAndScriptsAsText) {
  const test::Scratch scratch;
  const auto markup_of = [&](std::string_view text) {
    return read_statement(scratch.write("task.md", text)).html.markup();
  };
  EXPECT_EQ(markup_of("# A\r\n*b* <script>c</script> [d](javascript:e) [f](https://g/?h&amp;i)"),
            "<div class=\"statement\"><h2>A</h2><p><em>b</em> &lt;script&gt;c&lt;/script&gt; d "
            "<a href=\"https://g/?h&amp;i\" rel=\"noreferrer\">f</a></p></div>");
  EXPECT_EQ(markup_of("2. a"), "<div class=\"statement\"><ol start=\"2\"><li>a</li></ol></div>");
  EXPECT_EQ(markup_of("<div>\n<img src=x>"), "<div class=\"statement\"><p>&lt;div&gt;\n&lt;img src=x&gt;\n</p></div>");
  EXPECT_THROW(markup_of(std::string(100, '>') + " deep"), FormatError);
}

TEST(Statement, IsRefusedIfItsPageWouldBeOutOfProportion) {
  const test::Scratch scratch;
  const auto repeated = [](std::string_view piece, int times) {
    std::string text;
    while (times-- > 0) text += piece;
    return text;
  };
  const auto table = [&](int columns, const std::string& row, int rows) {
    return repeated("|a", columns) + "\n" + repeated("|-", columns) + "\n" + repeated(row + "\n", rows);
  };
  const auto references = [&](int letters, int uses) {
    return "[a]: https://" + repeated("b", letters) + "\n\n" + repeated("[a] ", uses);
  };
  for (const std::string& text : {table(3000, "x", 50'000), references(100'000, 30'000), references(20'000, 300)})
    EXPECT_THROW(read_statement(scratch.write("task.md", text)), FormatError);
  for (const std::string& text :
       {table(20, repeated("|1", 20), 6000), repeated("- *a*\n", 40'000), references(90, 9000)})
    EXPECT_GT(read_statement(scratch.write("task.md", text)).html.markup().size(), text.size());
}

TEST(Statement, KeepsAddressesAndTheTextAroundThemWhole) {
  const test::Scratch scratch;
  const auto expect_markup = [&](std::string_view text, const std::string& markup) {
    EXPECT_EQ(read_statement(scratch.write("task.md", text)).html.markup(),
              "<div class=\"statement\">" + markup + "</div>");
  };
  const auto link = [](const std::string& address, const std::string& text) {
    return R"(<a href=")" + address + R"(" rel="noreferrer">)" + text + "</a>";
  };
  expect_markup("See https://a.org/_b_c and *d*.",
                "<p>See " + link("https://a.org/_b_c", "https://a.org/_b_c") + " and <em>d</em>.</p>");
  expect_markup("https://a.org/_b_\n\nNext", "<p>" + link("https://a.org/_b", "https://a.org/_b") + "_</p><p>Next</p>");
  expect_markup("[![a](https://b/c.png)](https://d/~e)", "<p>" + link("https://d/~e", "a") + "</p>");
  expect_markup("~5 ms, a~b, ~~c~~, 2&times;3", "<p>~5 ms, a~b, <del>c</del>, 2\u00d73</p>");
  expect_markup("| a |\n|---|\n| `b` |",
                "<table><thead><tr><th>a</th></tr></thead><tr><td><code>b</code></td></tr></table>");
}

}  // namespace
}  // namespace seedjudge::contest
