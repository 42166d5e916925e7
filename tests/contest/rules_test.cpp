#include "challenges/registry.hpp"
#include "contest/rules/rules_file.hpp"
#include "tests/support/scratch.hpp"

namespace seedjudge::contest {
namespace {

using namespace std::chrono_literals;

const std::string small_board = "[small]\nchallenge = hypergraph\ntrack = n_h_edges=128\n";

Rules rules_in(std::string_view text) { return read_rules(test::Scratch{}.write("contest.ini", text)); }

std::string complaint_about(std::string_view text) {
  return test::message_of<FormatError>([&] { rules_in(text); });
}

TEST(ContestFile, TheDefaultHasABoardForEveryChallenge) {
  const Rules rules = rules_in(default_rules_text());
  for (const AnyChallenge* challenge : all_challenges()) {
    const Board* board = rules.find(challenge->name());
    ASSERT_NE(board, nullptr) << challenge->name();
    EXPECT_EQ(board->kind, challenge->info().ranking == Ranking::time ? BoardKind::timed : BoardKind::fresh);
  }
  EXPECT_EQ(rules.find("hypergraph-fixed")->kind, BoardKind::fixed);
  EXPECT_EQ(rules.boards.front().name, "hypergraph");
}

TEST(ContestFile, ReadsAsPeopleSaveIt) {
  const std::string text =
      "; typed by hand\r\nTitle = Contest #3 # ours\r\nMax-Upload\t=\t1.5 MiB  # each\r\n\r\n [ Small ] \r\n"
      "CHALLENGE=Hypergraph\r\ntrack = \"N_H_Edges = 128\"\r\nnonces = 20 .. 30\r\ntime_per_nonce = 2m\r\n"
      "closes = 2030-01-31T19:00+01:00";
  std::string utf16 = "\xff\xfe";
  for (const char letter : text) utf16 += {letter, '\0'};
  for (const std::string& saved : {text, "\xef\xbb\xbf" + text, utf16}) {
    const Rules rules = rules_in(saved);
    const Board& board = rules.boards.at(0);
    EXPECT_EQ(rules.title, "Contest #3");
    EXPECT_EQ(board.definition(), "fresh hypergraph version 1 n_h_edges=128, 120000 ms a nonce");
    EXPECT_EQ(board.name, "small");
    EXPECT_EQ(board.max_upload, 3 << 19);
    EXPECT_EQ(std::pair(board.least_nonces, board.most_nonces), std::pair(20L, 30L));
    EXPECT_EQ(iso_text(*board.closes), "2030-01-31T18:00:00Z");
  }
}

TEST(ContestFile, TakesNoBreakSpacesForSpacesAndQuotedTextAsItIs) {
  EXPECT_EQ(rules_in("title\xc2\xa0=\xc2\xa0\"Round # 2\" ; ours\n\xc2\xa0\n" + small_board).title, "Round # 2");
}

TEST(ContestFile, ReadsAZoneAsCallsForEntriesSpellIt) {
  const std::vector<std::pair<std::string, Duration>> zones{
      {"GMT", 0h},   {"utc", 0h},         {"Z", 0h},         {"UTC-12", -12h},     {"UTC \u2212 12", -12h},
      {"AoE", -12h}, {"(UTC-12)", -12h},  {"GMT+1", 1h},     {"UTC+5:30", 330min}, {"GMT+0545", 345min},
      {"+01", 1h},   {"-03:30", -210min}, {"UTC+14:00", 14h}};
  for (const auto& [zone, ahead] : zones)
    for (const char* time : {"1970-01-03 00:00 ", "1970-01-03T00:00:00"})
      EXPECT_EQ(parse_instant(time + zone), Instant{48h - ahead}) << zone;
  for (const std::string zone : {"CST", "UTC+", "UTC12", "UTC+15", "UTC+1:5", "UTC+5.5", "UTC+-1", "+01:60", "+:30"})
    EXPECT_FALSE(parse_instant("1970-01-03 00:00 " + zone)) << zone;
}

TEST(ContestFile, NamesTheLineAndTheCause) {
  const std::vector<std::pair<std::string, std::string>> faults{
      {"closess = 1", "line 4: unknown key 'closess'; did you mean 'closes'?"},
      {"closes = 2030-01-31 18:00", "line 4: closes is '2030-01-31 18:00'; it must be a date, a time and a zone"},
      {"closes = 2030-02-30 18:00 UTC", "line 4: closes is"},
      {"nonces = 9..3", "line 4: nonces is '3'; it must be a whole number from 9"},
      {"max_upload = 1,5M", "line 4: max_upload is '1,5M'; it must be a size"},
      {"upload_time = nan", "line 4: upload_time is 'nan'"},
      {"track = n_h_edges=256", "line 4: 'track' was given on line 3 already"},
      {"title = Late", "line 4: title is for the whole contest"},
      {"sample", "line 4: expected KEY = VALUE"},
      {"[SMALL]", "line 4: 'small' was begun"},
      {"[../x]", "line 4: the board's name is '../x'"},
      {"input = absent.hgr", "line 4: cannot read"},
      {"seed = a\nsample = 3", "line 1: board small: sample does not go with a seed"},
      {"opens = 2031-01-01 00:00Z\ncloses = 2030-01-01 00:00Z", "line 1: board small: it closes before it opens"},
      {"[bare]", "line 4: board bare: it names no challenge"},
      {"[tiny]\nchallenge = hypergraph\ntrack = n_h_edges=1", "line 4: board tiny: n_h_edges is '1'"}};
  for (const auto& [lines, complaint] : faults)
    EXPECT_TRUE(test::contains(complaint_about(small_board + lines), complaint));
  EXPECT_TRUE(test::contains(complaint_about("title = Empty"), "there is no board"));
}

TEST(ContestFile, RefusesARaceWhoseAnswerCanBeComputedInAdvance) {
  EXPECT_TRUE(test::contains(complaint_about("[race]\nchallenge = transpose\ntrack = family=fem\nseed = known"),
                             "could be computed before the clock starts"));
}

TEST(ContestFile, ABoardIsOpenFromItsOpeningToItsClosing) {
  const Board board =
      rules_in(small_board + "opens = 1970-01-01 00:01 UTC\ncloses = 1970-01-01 00:02:30 UTC").boards.at(0);
  EXPECT_EQ(board.phase(Instant{59s}), Phase::upcoming);
  EXPECT_EQ(board.phase(Instant{60s}), Phase::open);
  EXPECT_EQ(board.phase(Instant{150s}), Phase::open);
  EXPECT_EQ(board.phase(Instant{151s}), Phase::closed);
}

}  // namespace
}  // namespace seedjudge::contest
