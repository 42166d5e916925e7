#include "challenges/registry.hpp"
#include "contest/rules/rules_file.hpp"
#include "tests/support/scratch.hpp"

namespace seedjudge::contest {
namespace {

using test::because;

using namespace std::chrono_literals;

const std::string small_board = "[small]\nchallenge = hypergraph\ntrack = n_h_edges=128\n";

ContestRules rules_in(std::string_view text) { return read_rules(test::Scratch{}.write("contest.ini", text)); }

test::Thrown complaint_about(std::string_view text) {
  return test::error_of<FormatError>([&] { rules_in(text); });
}

TEST(ContestFile, TheDefaultHasABoardForEveryChallenge) {
  const ContestRules rules = rules_in(default_rules_text());
  for (const AnyChallenge* challenge : all_challenges()) {
    const Board* board = rules.find(challenge->name());
    ASSERT_NE(board, nullptr) << challenge->name();
    EXPECT_EQ(board->kind, challenge->info().ranking == Ranking::time ? BoardKind::judged : BoardKind::fresh);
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
    const ContestRules rules = rules_in(saved);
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

TEST(ContestFile, ReadsLongLinesAndBoardsThatHaveOnlyTheDefaults) {
  const std::string title = "a; b #1 " + std::string(100'000, 'x');
  const ContestRules rules =
      rules_in("title = " + title + "\nchallenge = hypergraph\ntrack = n_h_edges=128\n[a]\n[b] ; last");
  EXPECT_EQ(rules.title, title);
  ASSERT_EQ(rules.boards.size(), 2);
  EXPECT_EQ(rules.boards[1].name, "b");
}

TEST(ContestFile, ReadsAZoneAsCallsForEntriesWriteIt) {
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
  const std::vector<std::pair<std::string, test::Cause>> faults{
      {"closess = 1", because(ErrorCode::unknown_setting, "line 4", "'closess'", "did you mean 'closes'")},
      {"closes = 2030-01-31 18:00", because(ErrorCode::bad_value, "line 4", "closes", "'2030-01-31 18:00'", "zone")},
      {"closes = 2030-02-30 18:00 UTC", because(ErrorCode::bad_value, "line 4", "closes")},
      {"nonces = 9..3", because(ErrorCode::out_of_range, "line 4", "nonces", "'3'", "9")},
      {"max_upload = 1,5M", because(ErrorCode::bad_value, "line 4", "max_upload", "'1,5M'")},
      {"upload_time = nan", because(ErrorCode::bad_value, "line 4", "upload_time", "'nan'")},
      {"track = n_h_edges=256", because(ErrorCode::duplicate, "line 4", "'track'", "line 3")},
      {"title = Late", because(ErrorCode::conflicting_options, "line 4", "title")},
      {"sample", because(ErrorCode::bad_syntax, "line 4")},
      {"[SMALL]", because(ErrorCode::duplicate, "line 4", "'small'")},
      {"[../x]", because(ErrorCode::bad_value, "line 4", "'../x'")},
      {"input = absent.hgr", because(ErrorCode::file_not_found, "line 4", "absent.hgr")},
      {"seed = a\nsample = 3", because(ErrorCode::conflicting_options, "line 1", "small", "sample", "seed")},
      {"opens = 2031-01-01 00:00Z\ncloses = 2030-01-01 00:00Z", because(ErrorCode::inconsistent, "line 1", "small")},
      {"[bare]", because(ErrorCode::missing_setting, "line 4", "bare", "challenge")},
      {"[tiny]\nchallenge = hypergraph\ntrack = n_h_edges=1",
       because(ErrorCode::out_of_range, "line 4", "tiny", "n_h_edges", "'1'")}};
  for (const auto& [lines, complaint] : faults)
    EXPECT_TRUE(test::matches(complaint_about(small_board + lines), complaint));
  EXPECT_TRUE(test::matches(complaint_about("title = Empty"), because(ErrorCode::missing_setting, "board")));
}

TEST(ContestFile, RefusesARaceWhoseAnswerCanBeComputedInAdvance) {
  EXPECT_TRUE(test::matches(complaint_about("[race]\nchallenge = transpose\ntrack = family=fem\nseed = known"),
                            because(ErrorCode::conflicting_options, "race", "seed")));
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
