#include "contest/referee/referee.hpp"

#include <cmath>
#include <thread>

#include "contest/organiser/organiser.hpp"
#include "contest/referee/receipt.hpp"
#include "contest/referee/standings.hpp"
#include "contest/refusal.hpp"
#include "contest/rules/rules_file.hpp"
#include "contest/server/routes.hpp"
#include "contest/store/queue.hpp"
#include "runs/store/stored_run.hpp"
#include "tests/support/scratch.hpp"

namespace seedjudge::contest {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view three_boards = R"(
nonces = 1..100
attempts_per_day = 3
time_per_nonce = 10s
upload_time = 60s
max_storage = 1000
closes = 1970-01-05 00:00 UTC
challenge = hypergraph
track = n_h_edges=128
[fresh]
sample = 16
[fixed]
seed = known
[timed]
challenge = transpose
track = family=fem,nodes=100
)";

template <class Action>
std::string code_of(const Action& action) {
  try {
    action();
  } catch (const Refusal& refusal) {
    return std::string{code_name(refusal.code)};
  }
  return "(accepted)";
}

Body body_with(const std::string& bytes) {
  return {std::ssize(bytes), [bytes](const Sink& sink) { sink(bytes); }};
}

const Body onto_a_full_disk{1, [](const Sink& /*sink*/) { throw MachineError{"the disk is full"}; }};

Digest sha256_of(const std::string& bytes) { return Sha256{}.add_text(bytes).finish(); }

/// A contest on a clock that the test turns. The test is the verifier too: a file holds its quality, or is wrong.
struct Staged {
  Staged() {
    scratch.write("contest.ini", three_boards);
    prepare_folder(store.folder());
    ada = enrol("ada");
    bob = enrol("bob");
    restart();
  }

  Entrant enrol(const std::string& name) {
    return store.write([&](Database& database) { return *bearer_of(database, issue_token(database, name)); });
  }
  void restart() {
    rules = read_rules(store.folder().rules());
    referee.emplace(rules, store, [this] {
      return ClockReading{now + wall_error, now.time_since_epoch(), std::exchange(untold_pause, {})};
    });
    referee->expire();
  }
  /// Time passes, and the server with it.
  void run_for(Duration time) {
    now += time;
    referee->expire();
  }
  void stand_still_for(Duration time) {
    untold_pause = Pause{now.time_since_epoch(), now.time_since_epoch() + time};
    now += time;
  }
  /// A timed solve with the file "1".
  Seconds timed_solve(std::int64_t id, std::int64_t nonce, const std::function<void()>& meanwhile) {
    referee->start_timed_solve(ada, id, nonce);
    meanwhile();
    return referee->stop_timed_solve(ada, id, nonce, sha256_of("1"));
  }
  std::string send_fixed(const Body& body) {
    return code_of([&] { referee->receive(ada, {"fixed", "solver"}, body); });
  }
  std::int64_t begin(const Entrant& entrant, const std::string& board, std::int64_t nonces) {
    return referee->register_attempt(entrant, {board, "solver", nonces, concat(++keys)}).id;
  }
  StoredAttempt stored(std::int64_t id) {
    return store.read([&](Database& database) { return attempt_numbered(database, id); });
  }
  std::vector<StoredResult> results(std::int64_t id) {
    return store.read([&](Database& database) { return results_of(database, id); });
  }
  /// Commits to the files, and sends those that are asked for.
  void hand_in(const Entrant& entrant, std::int64_t id, const std::vector<std::string>& files) {
    std::vector<Digest> hashes(files.size());
    std::ranges::transform(files, hashes.begin(), sha256_of);
    referee->commit(entrant, id, commitment_root(hashes));
    for (const StoredResult& result : results(id))
      referee->receive(entrant, id, result.nonce, commitment_branch(hashes, result.nonce),
                       body_with(files[result.nonce]));
  }
  std::optional<QueuedSolution> next_task(const std::map<std::int64_t, std::int64_t>& running = {}) {
    return store.write([&](Database& database) { return start_task(database, rules, running, 2, now); });
  }
  void finish(const QueuedSolution& task) {
    runs::Record record{.judgement = {.solution_hash = Digest{}}};
    if (const std::string file = scratch.read("uploads/" + task.upload); file == "wrong")
      record.judgement.verdict.rejection = Rejection{"wrong"};
    else
      record.judgement.verdict.quality = std::stoi(file);
    store.write([&](Database& database) { finish_task(database, task, record, now); });
  }
  /// Fails on the next task until it is given up.
  void give_up() {
    for (int failure = 0; failure < max_failures; ++failure) {
      const QueuedSolution task = *next_task();
      store.write([&](Database& database) { fail_task(database, task, "it crashed", now); });
    }
  }
  std::int64_t requeue() {
    return store.write([&](Database& database) { return requeue_unverifiable(database, now); });
  }
  Entry leader(const std::string& board) {
    while (const auto task = next_task()) finish(*task);
    return Standings{*rules.find(board), store}.current(Standings::Freshness::exact)->standings().front()->best();
  }

  test::Scratch scratch;
  Store store{{scratch / "."}};
  Instant now{24h};
  Duration wall_error{};
  std::optional<Pause> untold_pause;
  ContestRules rules;
  std::optional<Referee> referee;
  Entrant ada;
  Entrant bob;
  int keys = 0;
};

TEST(ContestReferee, GivesEachAttemptASeedOfItsOwnAndTheSameKeyTheSameAttempt) {
  Staged staged;
  const AttemptRequest registration{"fresh", "solver", 2, "key"};
  const StoredAttempt first = staged.referee->register_attempt(staged.ada, registration);
  EXPECT_EQ(staged.referee->register_attempt(staged.ada, registration).seed, first.seed);
  EXPECT_NE(staged.referee->register_attempt(staged.bob, registration).seed, first.seed);
  EXPECT_EQ(code_of([&] {
              staged.referee->register_attempt(staged.ada, {"fresh", "solver", 3, "key"});
            }),
            "key_reused");

  EXPECT_EQ(staged.referee->visible_seed(first, staged.ada), first.seed);
  EXPECT_FALSE(staged.referee->visible_seed(first, staged.bob));
  EXPECT_FALSE(staged.referee->visible_seed(first, std::nullopt));
}

TEST(ContestReferee, TakesOnlyTheCommittedFilesAndEachOnce) {
  Staged staged;
  const std::int64_t id = staged.begin(staged.ada, "fresh", 2);
  const std::vector hashes{sha256_of("5"), sha256_of("7")};
  const auto send = [&](const Entrant& entrant, int nonce, const std::string& file) {
    return code_of(
        [&] { staged.referee->receive(entrant, id, nonce, commitment_branch(hashes, nonce), body_with(file)); });
  };
  EXPECT_EQ(send(staged.ada, 0, "5"), "not_committed");
  staged.referee->commit(staged.ada, id, commitment_root(hashes));
  EXPECT_EQ(code_of([&] { staged.referee->commit(staged.ada, id, Digest{}); }), "already_committed");
  EXPECT_EQ(send(staged.ada, 0, "9"), "not_the_committed_file");
  EXPECT_EQ(send(staged.ada, 0, "7"), "not_the_committed_file");
  EXPECT_EQ(send(staged.bob, 0, "5"), "not_yours");

  for (int time = 0; time < 2; ++time) staged.hand_in(staged.ada, id, {"5", "7"});
  EXPECT_EQ(staged.leader("fresh").values, (std::vector{5.0, 7.0}));
  EXPECT_EQ(staged.stored(id).status, Status::accepted);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator{staged.scratch / "uploads"}, {}), 2);
}

TEST(ContestStandings, ShowTheServersWritesAtOnceAndThoseOfAnotherProcessSoon) {
  Staged staged;
  Store elsewhere{staged.store.folder()};
  Standings own{*staged.rules.find("fresh"), staged.store};
  Standings other{*staged.rules.find("fresh"), elsewhere};
  staged.begin(staged.ada, "fresh", 2);
  EXPECT_EQ(own.current(Standings::Freshness::recent)->standings().size(), 1);
  const auto seen_elsewhere = [&] { return other.current(Standings::Freshness::recent)->standings().size(); };
  for (const Stopwatch waited; seen_elsewhere() == 0 && waited.elapsed() < 1s;) std::this_thread::yield();
  EXPECT_EQ(seen_elsewhere(), 1);
}

TEST(ContestReferee, CountsOnlyWhatItSampledSoUnsolvedNoncesCostTheirShare) {
  Staged staged;
  std::vector<std::string> files(100, "wrong");
  std::fill_n(files.begin(), 16, "10");
  const std::int64_t id = staged.begin(staged.ada, "fresh", 100);
  staged.hand_in(staged.ada, id, files);

  const Entry entry = staged.leader("fresh");
  const auto solved =
      std::ranges::count_if(staged.results(id), [](const StoredResult& result) { return result.nonce < 16; });
  EXPECT_EQ(entry.values.size(), 16);
  EXPECT_EQ(entry.mean, (10.0 * solved - 1e6 * (16 - solved)) / 16);
  EXPECT_LT(solved, 14);  // By chance, once in 10^12 runs.
  EXPECT_EQ(staged.stored(id).status, Status::rejected);
}

TEST(ContestReferee, KeepsALateAttemptOnTheRecordAtTheFloor) {
  Staged staged;
  const std::int64_t silent = staged.begin(staged.ada, "fresh", 2);
  const std::int64_t slow = staged.begin(staged.ada, "fresh", 1);
  staged.referee->commit(staged.ada, slow, commitment_root(std::vector{sha256_of("8")}));
  staged.now += 21s;
  EXPECT_EQ(code_of([&] { staged.hand_in(staged.ada, silent, {"8", "8"}); }), "late");
  staged.now += 40s;
  EXPECT_EQ(code_of([&] { staged.hand_in(staged.ada, slow, {"8"}); }), "late");
  staged.referee->expire();
  EXPECT_EQ(staged.leader("fresh").abandoned, 2);
  EXPECT_EQ(staged.leader("fresh").values, std::vector(3, -1e6));
}

TEST(ContestReferee, PunishesNobodyForItsOwnDowntime) {
  Staged staged;
  const std::int64_t open = staged.begin(staged.ada, "fresh", 2);
  const std::int64_t committed = staged.begin(staged.ada, "fresh", 1);
  staged.referee->commit(staged.ada, committed, commitment_root(std::vector{sha256_of("8")}));
  staged.now += 1h;
  staged.restart();
  staged.referee->expire();
  staged.hand_in(staged.ada, committed, {"8"});
  EXPECT_EQ(staged.stored(open).status, Status::annulled);
  EXPECT_EQ(staged.leader("fresh").values, std::vector{8.0});
}

using Outage = void (*)(Staged&, Duration);
const std::array<Outage, 2> outages{[](Staged& staged, Duration time) { staged.stand_still_for(time); },
                                    [](Staged& staged, Duration time) {
                                      staged.now += time;
                                      staged.restart();
                                    }};

TEST(ContestOutage, IsAddedToADeadlineAndNoMore) {
  for (const Outage outage : outages) {
    Staged staged;
    const std::int64_t id = staged.begin(staged.ada, "fresh", 2);
    staged.run_for(5s);
    outage(staged, 7s);
    staged.run_for(15s);
    EXPECT_EQ(staged.stored(id).deadline, staged.now);
    staged.run_for(1s);
    EXPECT_EQ(staged.stored(id).status, Status::abandoned);
  }
}

TEST(ContestOutage, OverADeadlineLeavesTheEntrantFreeToFinishOrNot) {
  for (const Outage outage : outages) {
    Staged staged;
    const std::int64_t dropped = staged.begin(staged.ada, "fresh", 1);
    const std::int64_t finished = staged.begin(staged.ada, "fresh", 16);
    staged.run_for(5s);
    outage(staged, 10min);
    std::vector<std::string> files(16, "0");
    std::fill_n(files.begin(), 8, "2");
    staged.hand_in(staged.ada, finished, files);
    staged.run_for(6s);
    EXPECT_EQ(staged.stored(dropped).status, Status::annulled);
    // The annulled attempt neither widens the interval of a first one, nor is among the day's three.
    EXPECT_NEAR(*staged.leader("fresh").score, 1 - 2.13145 / std::sqrt(15), 1e-5);
    for (const char* code : {"(accepted)", "(accepted)", "daily_limit"})
      EXPECT_EQ(code_of([&] { staged.begin(staged.ada, "fresh", 1); }), code);
  }
}

TEST(ContestOutage, NeitherLengthensALapNorShortensIt) {
  for (const Outage outage : outages) {
    Staged staged;
    const std::int64_t id = staged.begin(staged.ada, "timed", 4);
    staged.timed_solve(id, 0, [&] { staged.run_for(2s); });
    staged.timed_solve(id, 1, [&] { staged.run_for(4s); });
    EXPECT_EQ(staged.timed_solve(id, 2, [&] { outage(staged, 50s); }), 0s);
    staged.timed_solve(id, 3, [&] {
      staged.run_for(9s);
      outage(staged, 50s);
    });
    staged.hand_in(staged.ada, id, {"1", "1", "1", "1"});
    EXPECT_EQ(staged.leader("timed").values, (std::vector{-2.0, -4.0, -3.0, -9.0}));
  }
}

TEST(ContestOutage, InMostLapsAnnulsTheAttempt) {
  Staged staged;
  const std::int64_t id = staged.begin(staged.ada, "timed", 3);
  staged.timed_solve(id, 0, [&] { staged.run_for(1s); });
  for (const int nonce : {1, 2}) staged.timed_solve(id, nonce, [&] { staged.stand_still_for(5s); });
  staged.hand_in(staged.ada, id, {"1", "1", "1"});
  EXPECT_EQ(staged.stored(id).status, Status::annulled);
  EXPECT_TRUE(staged.leader("timed").values.empty());
}

TEST(ContestOutage, OverAClosingGivesTheBoardItsLastMinutesBackOnce) {
  for (const Outage outage : outages) {
    Staged staged;
    staged.run_for(72h - 5min);
    outage(staged, 2h);
    // Or solutions would be public for a moment.
    EXPECT_EQ(staged.referee->phase(staged.referee->board("fixed")), Phase::open);
    staged.referee->expire();
    staged.run_for(4min);
    staged.restart();
    EXPECT_EQ(staged.send_fixed(body_with("1")), "(accepted)");
    staged.run_for(61s);
    outage(staged, 2h);
    EXPECT_EQ(staged.send_fixed(body_with("2")), "late");
  }
}

TEST(ContestOutage, ForUploadsAloneGivesTimeToThoseWhoWereTurnedAway) {
  Staged staged;
  const std::vector hashes{sha256_of("8")};
  const std::int64_t adas = staged.begin(staged.ada, "fresh", 1);
  const std::int64_t bobs = staged.begin(staged.bob, "fresh", 1);
  staged.referee->commit(staged.ada, adas, commitment_root(hashes));
  for (int time = 0; time < 20; ++time) {
    EXPECT_THROW(staged.referee->receive(staged.ada, adas, 0, {}, onto_a_full_disk), MachineError);
    staged.run_for(5s);
  }
  staged.hand_in(staged.ada, adas, {"8"});
  EXPECT_EQ(staged.stored(adas).status, Status::verifying);
  EXPECT_EQ(staged.stored(bobs).status, Status::abandoned);

  staged.run_for(72h - 101s);
  EXPECT_THROW(staged.send_fixed(onto_a_full_disk), MachineError);
  staged.run_for(5s);
  EXPECT_EQ(staged.send_fixed(body_with("1")), "(accepted)");
}

TEST(ContestClock, MayStepWithoutChangingALapOrADeadline) {
  for (const Duration step : {Duration{-10h}, Duration{-1s}, Duration{1s}, Duration{10h}}) {
    Staged staged;
    const std::int64_t id = staged.begin(staged.ada, "timed", 1);
    const std::int64_t idle = staged.begin(staged.bob, "timed", 1);
    staged.timed_solve(id, 0, [&] {
      staged.now += 2s;
      staged.wall_error = step;
    });
    EXPECT_EQ(staged.referee->now(), staged.now + step);
    staged.hand_in(staged.ada, id, {"1"});
    EXPECT_EQ(staged.results(id).front().time, 2s);
    staged.run_for(8s);
    EXPECT_EQ(staged.stored(idle).status, Status::open);
    staged.run_for(1s);
    EXPECT_EQ(staged.stored(idle).status, Status::abandoned);
  }
}

TEST(ContestStandings, KeepTheDefaultFloorUnderEveryValidResult) {
  Staged staged;
  Standings standings{*staged.rules.find("fresh"), staged.store};
  const auto play = [&](const Entrant& entrant, const std::string& file) {
    staged.hand_in(entrant, staged.begin(entrant, "fresh", 16), std::vector(16, file));
    while (const auto task = staged.next_task()) staged.finish(*task);
    const auto leaderboard = standings.current(Standings::Freshness::exact);
    std::vector<double> scores;
    for (const auto& standing : leaderboard->standings()) scores.push_back(*standing->best().score);
    return scores;
  };
  EXPECT_EQ(play(staged.enrol("eve"), "wrong"), std::vector{-1e6});
  EXPECT_EQ(play(staged.ada, "-9000000"), (std::vector{-9e6, -1e8}));
  EXPECT_EQ(play(staged.bob, "-2000000"), (std::vector{-2e6, -9e6, -1e8}));

  staged.scratch.write("contest.ini", concat("floor = -3000000", three_boards.substr(0, three_boards.find("[fixed]"))));
  const ContestRules own_floor = read_rules(staged.store.folder().rules());
  EXPECT_EQ(Standings(*own_floor.find("fresh"), staged.store).current(Standings::Freshness::exact)->penalty_score(),
            -3e6);
}

TEST(ContestReferee, TimesEachInstanceFromItsRevealingToItsHash) {
  Staged staged;
  const std::int64_t id = staged.begin(staged.ada, "timed", 2);
  Referee& referee = *staged.referee;
  EXPECT_FALSE(referee.visible_seed(staged.stored(id), staged.ada));
  EXPECT_EQ(code_of([&] { referee.stop_timed_solve(staged.ada, id, 0, sha256_of("1")); }), "lap_not_started");
  for (const int nonce : {0, 1}) {
    EXPECT_EQ(code_of([&] { staged.hand_in(staged.ada, id, {"1", "1"}); }), "laps_missing");
    EXPECT_EQ(referee.start_timed_solve(staged.ada, id, nonce), staged.stored(id).seed->with_nonce(nonce));
    staged.now += 2s + nonce * 1s;
    referee.start_timed_solve(staged.ada, id, nonce);  // Asking again does not turn the clock back.
    referee.stop_timed_solve(staged.ada, id, nonce, sha256_of("1"));
    staged.now += 1s;
  }
  EXPECT_EQ(referee.stop_timed_solve(staged.ada, id, 0, sha256_of("1")), 2s);
  EXPECT_EQ(code_of([&] { referee.stop_timed_solve(staged.ada, id, 0, sha256_of("2")); }), "already_committed");
  EXPECT_EQ(code_of([&] { staged.hand_in(staged.ada, id, {"2", "1"}); }), "wrong_root");
  staged.hand_in(staged.ada, id, {"1", "1"});
  EXPECT_EQ(staged.leader("timed").values, (std::vector{-2.0, -3.0}));
}

TEST(ContestReferee, HoldsEntrantsToTheirLimitsButAnswersARepeat) {
  Staged staged;
  const auto send = [&](const std::string& file) {
    return staged.referee->receive(staged.ada, {"fixed", "solver", 0, sha256_of(file)}, body_with(file));
  };
  EXPECT_EQ(code_of([&] { send(std::string(1001, '1')); }), "storage_limit");
  const std::int64_t first = send("1");
  send("2");
  send("3");
  EXPECT_EQ(code_of([&] { send("4"); }), "daily_limit");
  staged.now += 24h;
  EXPECT_EQ(code_of([&] { send("4"); }), "(accepted)");
  staged.now += 72h;
  EXPECT_EQ(code_of([&] { send("5"); }), "late");
  EXPECT_EQ(send("1"), first);
}

TEST(ContestReferee, RefusesToRedefineABoardThatHasAttempts) {
  Staged staged;
  staged.begin(staged.ada, "timed", 1);
  staged.scratch.write("contest.ini", concat(three_boards, "attempts_per_day = 9"));
  staged.restart();
  staged.scratch.write("contest.ini", concat(three_boards, "time_per_nonce = 9s"));
  EXPECT_TRUE(test::matches(test::error_of<InputError>([&] { staged.restart(); }),
                            test::because(ErrorCode::board_changed, "new name")));
}

TEST(ContestReferee, RemovesItsOwnLitterAndNothingElse) {
  Staged staged;
  staged.hand_in(staged.ada, staged.begin(staged.ada, "fresh", 1), {"4"});
  const auto litter = staged.scratch.write("uploads/" + std::string(32, 'a'), "unrecorded");
  const auto foreign = staged.scratch.write("uploads/holiday.jpg", "the organiser's");
  staged.restart();
  EXPECT_FALSE(std::filesystem::exists(litter));
  EXPECT_TRUE(std::filesystem::exists(foreign));
  EXPECT_EQ(staged.leader("fresh").values, std::vector{4.0});
}

TEST(ContestQueue, LetsEntrantsTakeTurnsAndKeepsAVerifierForOthers) {
  Staged staged;
  staged.hand_in(staged.ada, staged.begin(staged.ada, "fresh", 8), std::vector<std::string>(8, "1"));
  const QueuedSolution first = *staged.next_task();
  const QueuedSolution second = *staged.next_task({{first.id, staged.ada.id}});
  EXPECT_FALSE(staged.next_task({{first.id, staged.ada.id}, {second.id, staged.ada.id}}));

  staged.hand_in(staged.bob, staged.begin(staged.bob, "fresh", 1), {"1"});
  staged.finish(first);
  EXPECT_EQ(staged.next_task()->attempt.entrant.name, "bob");
}

TEST(ContestQueue, PutsOffWhatKeepsBringingTheServerDown) {
  Staged staged;
  staged.hand_in(staged.ada, staged.begin(staged.ada, "fresh", 2), {"1", "2"});
  for (int crash = 0; crash < 3; ++crash) {
    EXPECT_EQ(staged.next_task()->nonce, 0);
    staged.restart();
  }
  const QueuedSolution other = *staged.next_task();
  EXPECT_EQ(other.nonce, 1);
  staged.finish(other);
  EXPECT_FALSE(staged.next_task());
  staged.now += 2s;
  EXPECT_EQ(staged.leader("fresh").values, (std::vector{1.0, 2.0}));
}

TEST(ContestQueue, GivesUpOnWhatTheVerifierFailsOnUntilTheOrganiserAsksAgain) {
  Staged staged;
  const std::int64_t id = staged.begin(staged.ada, "fresh", 1);
  staged.hand_in(staged.ada, id, {"6"});
  staged.give_up();
  EXPECT_EQ(staged.store.read(queue_length), 0);
  EXPECT_EQ(staged.results(id).front().record->judgement.verdict.rejection->message,
            "the verifier failed 3 times; at last, it crashed");
  EXPECT_EQ(staged.stored(id).status, Status::rejected);

  EXPECT_EQ(staged.requeue(), 1);
  EXPECT_EQ(staged.leader("fresh").values, std::vector{6.0});
}

TEST(ContestReceipt, ShowsOneMomentEvenIfTheOrganiserRequeuesMeanwhile) {
  Staged staged;
  const std::int64_t id = staged.begin(staged.ada, "fresh", 1);
  staged.hand_in(staged.ada, id, {"6"});
  staged.give_up();
  const Contest contest{*staged.referee};
  Edition edition{staged.rules, staged.store};
  Sessions sessions;
  const HttpRequest request;
  const Call call{contest, edition, sessions, request, std::nullopt, {{"attempt", concat(id)}}};
  const auto record_at = [&](const std::pair<StoredAttempt, std::vector<StoredResult>>& moment) {
    const auto archive = receipt_of(moment.first, moment.second, *staged.rules.find("fresh"), staged.store.folder());
    return runs::StoredRun{archive}.record(0);
  };

  const auto before = call.attempt();
  staged.requeue();
  EXPECT_EQ(record_at(before).judgement.verdict.rejection->code, "unverifiable");
  staged.finish(*staged.next_task());
  EXPECT_EQ(record_at(call.attempt()).judgement.verdict.quality, 6);
}

}  // namespace
}  // namespace seedjudge::contest
