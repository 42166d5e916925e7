#include "contest/rules/rules_file.hpp"

#include <charconv>
#include <cmath>
#include <functional>
#include <map>

#include "challenges/registry.hpp"
#include "common/text/format.hpp"
#include "common/text/ini.hpp"
#include "common/text/user_text.hpp"
#include "contest/rules/commitment.hpp"
#include "runs/store/job.hpp"

namespace seedjudge::contest {
namespace {

using ini::Assignment;
using ini::Section;

constexpr std::int64_t huge_count = 1'000'000'000;

[[noreturn]] void refuse_value(const Assignment& given, std::string_view expected) {
  throw InputError{ErrorCode::bad_value, formatted("{} is {}; it must be {}", given.key, quote(given.value), expected)};
}

std::int64_t whole_number(const Assignment& given, std::int64_t least, std::int64_t most) {
  Settings one;
  one.add(formatted("{}={}", given.key, given.value));
  return one.integer(given.key, least, most);
}

std::int64_t size_in(const Assignment& given) {
  const auto bytes = parse_size(given.value, /*most=*/1e14);
  if (!bytes) refuse_value(given, "a size such as 256M or 20G, up to 90T");
  return std::llround(*bytes);
}

Duration duration_in(const Assignment& given) {
  constexpr double most_microseconds = 1e14;
  const std::map<std::string, double> microseconds_in{{"", 1e6},     {"s", 1e6},    {"m", 60e6},
                                                      {"min", 60e6}, {"h", 3600e6}, {"d", 86400e6}};
  double number = 0;
  const char* end = std::from_chars(given.value.data(), given.value.data() + given.value.size(), number).ptr;
  const auto unit = microseconds_in.find(lower_case(trim(end)));
  const double microseconds = unit == microseconds_in.end() ? 0 : number * unit->second;
  if (!(microseconds >= 1 && microseconds <= most_microseconds))
    refuse_value(given, "a time such as 30s, 10m, 2h or 1d, up to 1000d");
  return Duration{std::llround(microseconds)};
}

Instant instant_in(const Assignment& given) {
  const auto instant = parse_instant(given.value);
  if (!instant)
    refuse_value(given,
                 "a date, a time and a zone, as in 2030-01-31 18:00 UTC or 2030-01-31 19:00 UTC+1; the only zones with "
                 "names are UTC, GMT and AoE");
  return *instant;
}

void set_nonces(Board& board, const Assignment& given) {
  const std::size_t dots = given.value.find("..");
  board.least_nonces = whole_number({given.key, given.value.substr(0, dots)}, 1, max_nonces);
  board.most_nonces = dots == std::string::npos
                          ? board.least_nonces
                          : whole_number({given.key, given.value.substr(dots + 2)}, board.least_nonces, max_nonces);
}

Recount recount_in(const Assignment& given) {
  if (lower_case(given.value) == "all") return Recount::all();
  const auto units = parse_number<std::uint32_t>(given.value);
  if (units.value_or(0) == 0) refuse_value(given, "all, or the number of units in a sample");
  return Recount::sample_of(*units);
}

/// Applies the key if it is a contest-wide one, and returns whether it was.
bool set_contest_key(ContestRules& rules, const Assignment& given) {
  if (given.key == "title")
    rules.title = given.value;
  else if (given.key == "requests_per_second")
    rules.requests_per_second = whole_number(given, 1, huge_count);
  else if (given.key == "max_storage")
    rules.max_storage = size_in(given);
  else
    return false;
  return true;
}

void set_board_key(Board& board, const Assignment& given, const std::filesystem::path& folder) {
  constexpr std::int64_t most_exact_in_double = std::int64_t{1} << 53;
  const auto add_input = [&] {
    const std::filesystem::path file = std::filesystem::absolute(folder / given.value).lexically_normal();
    board.inputs.push_back({file, hash_file(file)});
  };
  const auto set_penalty_score = [&] {
    board.penalty_score = whole_number(given, -most_exact_in_double, most_exact_in_double);
    board.penalty_sinks = false;
  };
  const std::vector<std::pair<std::string, std::function<void()>>> setters{
      {"challenge", [&] { board.challenge = &find_challenge(lower_case(given.value)); }},
      {"track", [&] { board.track = runs::text_of(Settings::parse(lower_case(given.value))); }},
      {"opens", [&] { board.opens = instant_in(given); }},
      {"closes", [&] { board.closes = instant_in(given); }},
      {"attempts_per_day", [&] { board.attempts_per_day = whole_number(given, 1, huge_count); }},
      {"max_upload", [&] { board.max_upload = size_in(given); }},
      {"verify_time", [&] { board.verify_time = duration_in(given); }},
      {"recount", [&] { board.recount = recount_in(given); }},
      {"nonces", [&] { set_nonces(board, given); }},
      {"sample", [&] { board.sample = whole_number(given, 1, max_nonces); }},
      {"time_per_nonce", [&] { board.time_per_nonce = duration_in(given); }},
      {"upload_time", [&] { board.upload_time = duration_in(given); }},
      {"floor", set_penalty_score},
      {"seed", [&] { board.seed = Seed::from_text(given.value); }},
      {"instances", [&] { board.instances = whole_number(given, 1, max_nonces); }},
      {"input", add_input}};
  std::vector<std::string> known{"title", "requests_per_second", "max_storage"};
  for (const auto& [key, set] : setters) {
    if (key == given.key) return set();
    known.push_back(key);
  }
  throw InputError{ErrorCode::unknown_setting, unknown_name("key", given.key, known)};
}

void check_board_name(std::string_view name) {
  constexpr std::size_t longest = 40;
  if (name.size() > longest || name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != name.npos)
    throw InputError{
        ErrorCode::bad_value,
        formatted("the board's name is {}; it must be up to {} letters, digits, - and _", quote(name), longest)};
}

bool needs_a_seed(const Board& board) {
  try {
    const InstanceSource without_seed{board.instance(std::nullopt, 0)};
    return false;
  } catch (const InputError&) {
    return true;
  }
}

/// Decides the board's kind, and refuses one on which an answer could be computed in advance, or none exists.
void complete(Board& board, const Section& section) {
  if (board.challenge == nullptr) throw InputError{ErrorCode::missing_setting, "it names no challenge"};
  const ChallengeInfo& info = board.challenge->info();
  const bool fixed = board.seed || !board.inputs.empty();
  board.kind = fixed ? BoardKind::fixed : info.ranking == Ranking::time ? BoardKind::timed : BoardKind::fresh;
  if (board.opens && board.closes && *board.closes <= *board.opens)
    throw InputError{ErrorCode::inconsistent, "it closes before it opens"};
  if (board.seed && !board.inputs.empty())
    throw InputError{ErrorCode::conflicting_options, "it has both a seed and an input; give one of them"};
  if (!board.seed && section.find("instances") != nullptr)
    throw InputError{ErrorCode::conflicting_options, "instances goes only with a seed"};
  if (fixed && info.ranking == Ranking::time)
    throw InputError{
        ErrorCode::conflicting_options,
        formatted("{} is ranked by time, and the answer to a fixed instance could be computed before the clock starts; "
                  "leave out seed and input",
                  board.challenge->name())};
  for (const char* key : {"nonces", "sample", "time_per_nonce", "upload_time", "floor"})
    if (fixed && section.find(key) != nullptr)
      throw InputError{ErrorCode::conflicting_options, formatted("{} does not go with a seed or an input", key)};

  const InstanceSource source{board.instance(fixed ? board.seed : Seed{}, 0)};
  if (source.files().size() > board.inputs.size())
    throw InputError{ErrorCode::conflicting_options, "its track names a file; give that as an input"};
  if (!fixed && !needs_a_seed(board))
    throw InputError{ErrorCode::conflicting_options,
                     "its track has the same instance for every seed, so the answer could be computed in advance"};
}

}  // namespace

ContestRules read_rules(const std::filesystem::path& file) {
  TextReader text{file, '#'};
  const auto on_line = [&](std::size_t line, const std::string& subject, const std::function<void()>& step) {
    try {
      step();
    } catch (const InputError& error) {
      text.fail_at(error.code, line, subject + error.what());
    }
  };

  ContestRules rules;
  Board defaults;
  for (const Section& section : ini::read_sections(text, {.repeatable = {"input"}, .free_text = {"title"}})) {
    Board board = defaults;
    board.name = section.name;
    on_line(section.line, "", [&] { check_board_name(board.name); });
    for (const Assignment& given : section.assignments)
      on_line(given.line, "", [&] {
        if (given.value.empty())
          throw InputError{ErrorCode::missing_value, formatted("{} has no value", quote(given.key))};
        if (!set_contest_key(rules, given))
          set_board_key(board, given, file.parent_path());
        else if (!section.name.empty())
          throw InputError{ErrorCode::conflicting_options,
                           formatted("{} is for the whole contest, so it goes before the first [BOARD]", given.key)};
      });
    if (section.name.empty()) {
      defaults = board;
      continue;
    }
    on_line(section.line, formatted("board {}: ", board.name), [&] { complete(board, section); });
    rules.boards.push_back(std::move(board));
  }
  if (rules.boards.empty())
    text.fail_file(ErrorCode::missing_setting, "there is no board; begin one with a line such as [main]");
  return rules;
}

}  // namespace seedjudge::contest
