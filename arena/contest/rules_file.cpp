#include "arena/contest/rules_file.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <functional>
#include <map>

#include "arena/contest/commitment.hpp"
#include "challenges/registry.hpp"
#include "common/text_reader.hpp"
#include "common/user_text.hpp"
#include "verifier/receipts/job.hpp"

namespace seedjudge::contest {
namespace {

constexpr std::size_t max_rules_bytes = 1 << 20;
constexpr std::size_t max_rules_lines = 5000;
constexpr std::size_t max_board_name = 40;
constexpr std::int64_t huge_count = 1'000'000'000;

struct Assignment {
  std::string key;
  std::string value;
  std::size_t line;
};

/// The lines before the first heading make a section without a name.
struct Section {
  std::string name;
  std::size_t line = 0;
  std::vector<Assignment> assignments;

  [[nodiscard]] const Assignment* find(std::string_view key) const {
    const auto found = std::ranges::find(assignments, key, &Assignment::key);
    return found == assignments.end() ? nullptr : &*found;
  }
};

/// Tabs, and the no-break spaces of text that was copied from a web page, become plain spaces.
std::string with_plain_spaces(std::string_view text) {
  std::string plain{text};
  for (std::size_t at = 0; (at = plain.find("\xc2\xa0", at)) != std::string::npos;) plain.replace(at, 2, " ");
  std::ranges::replace(plain, '\t', ' ');
  return std::string{trim(plain)};
}

std::string_view without_comment(std::string_view text) {
  return trim(text.substr(0, std::min(text.find(" #"), text.find(" ;"))));
}

std::string_view value_of(std::string_view key, std::string_view text) {
  const std::string_view bare = trim(text);
  if (bare.starts_with('"') || bare.starts_with('\''))
    if (const std::size_t end = bare.find(bare.front(), 1);
        end != std::string_view::npos && without_comment(bare.substr(end + 1)).empty())
      return bare.substr(1, end - 1);
  // A title may well be "Contest #3".
  return key == "title" ? trim(text.substr(0, text.find(" # "))) : without_comment(text);
}

Section read_heading(std::string_view line, const TextReader& text) {
  line = without_comment(line);
  const std::string name = lower_case(trim(line.substr(1, line.size() - 2)));
  if (!line.ends_with(']') || name.empty() || name.size() > max_board_name ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos)
    text.fail(concat("expected [NAME], a board's name of up to ", max_board_name,
                     " letters, digits, - and _, but found ", quote(line)));
  return {name, text.line_number()};
}

Assignment read_assignment(std::string_view line, const TextReader& text) {
  const std::size_t equals = line.find('=');
  if (equals == std::string_view::npos) text.fail(concat("expected KEY = VALUE or [BOARD], but found ", quote(line)));
  std::string key = lower_case(trim(line.substr(0, equals)));
  std::ranges::replace(key, '-', '_');
  Assignment assignment{key, std::string{value_of(key, line.substr(equals + 1))}, text.line_number()};
  if (assignment.value.empty()) text.fail(concat(quote(key), " has no value"));
  return assignment;
}

std::vector<Section> read_sections(TextReader& text) {
  std::vector<Section> sections(1);
  while (text.next_filled_line()) {
    if (text.line_number() > max_rules_lines) text.fail(concat("past the limit of ", max_rules_lines, " lines"));
    const std::string line = with_plain_spaces(text.rest_of_line());
    if (line.empty() || line.starts_with(';') || line.starts_with('#')) continue;
    if (line.starts_with('[')) {
      Section section = read_heading(line, text);
      if (std::ranges::count(sections, section.name, &Section::name) > 0)
        text.fail(concat("there is a board ", section.name, " already"));
      sections.push_back(std::move(section));
      continue;
    }
    Assignment assignment = read_assignment(line, text);
    if (const Assignment* earlier = sections.back().find(assignment.key); earlier != nullptr && earlier->key != "input")
      text.fail(concat(quote(earlier->key), " was given on line ", earlier->line, " already"));
    sections.back().assignments.push_back(std::move(assignment));
  }
  return sections;
}

[[noreturn]] void refuse_value(const Assignment& given, std::string_view expected) {
  throw InputError{concat(given.key, " is ", quote(given.value), "; it must be ", expected)};
}

std::int64_t whole_number(const Assignment& given, std::int64_t least, std::int64_t most) {
  Settings one;
  one.add(concat(given.key, '=', given.value));
  return one.integer(given.key, least, most);
}

std::int64_t size_in(const Assignment& given) {
  const auto bytes = parse_size(given.value, /*most=*/1e14);
  if (!bytes) refuse_value(given, "a size such as 256M or 20G, up to 90T");
  return std::llround(*bytes);
}

Duration duration_in(const Assignment& given) {
  constexpr double most = 1e14;
  const std::map<std::string, double> units{{"", 1e6},     {"s", 1e6},    {"m", 60e6},
                                            {"min", 60e6}, {"h", 3600e6}, {"d", 86400e6}};
  double number = 0;
  const char* end = std::from_chars(given.value.data(), given.value.data() + given.value.size(), number).ptr;
  const auto unit = units.find(lower_case(trim(end)));
  const double microseconds = unit == units.end() ? 0 : number * unit->second;
  if (!(microseconds >= 1 && microseconds <= most))
    refuse_value(given, "a time such as 30s, 10m, 2h or 1d, up to 1000d");
  return Duration{std::llround(microseconds)};
}

Instant instant_in(const Assignment& given) {
  const auto instant = parse_instant(given.value);
  if (!instant) refuse_value(given, "a date, a time and a zone, as in 2030-01-31 18:00 UTC or 2030-01-31 19:00 +01:00");
  return *instant;
}

void set_nonces(Board& board, const Assignment& given) {
  const std::size_t dots = given.value.find("..");
  board.least_nonces = whole_number({given.key, given.value.substr(0, dots)}, 1, max_nonces);
  board.most_nonces = dots == std::string::npos
                          ? board.least_nonces
                          : whole_number({given.key, given.value.substr(dots + 2)}, board.least_nonces, max_nonces);
}

/// Whether the key is one of the whole contest's.
bool set_contest_key(Rules& rules, const Assignment& given) {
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
  constexpr std::int64_t exact = std::int64_t{1} << 53;
  const auto add_input = [&] {
    const std::filesystem::path file = std::filesystem::absolute(folder / given.value).lexically_normal();
    board.inputs.push_back({file, hash_file(file)});
  };
  const std::vector<std::pair<std::string, std::function<void()>>> setters{
      {"challenge", [&] { board.challenge = &find_challenge(lower_case(given.value)); }},
      {"track", [&] { board.track = receipts::text_of(Settings::parse(lower_case(given.value))); }},
      {"opens", [&] { board.opens = instant_in(given); }},
      {"closes", [&] { board.closes = instant_in(given); }},
      {"attempts_per_day", [&] { board.attempts_per_day = whole_number(given, 1, huge_count); }},
      {"max_upload", [&] { board.max_upload = size_in(given); }},
      {"verify_time", [&] { board.verify_time = duration_in(given); }},
      {"nonces", [&] { set_nonces(board, given); }},
      {"sample", [&] { board.sample = whole_number(given, 1, max_nonces); }},
      {"time_per_nonce", [&] { board.time_per_nonce = duration_in(given); }},
      {"upload_time", [&] { board.upload_time = duration_in(given); }},
      {"floor", [&] { board.floor = whole_number(given, -exact, exact); }},
      {"seed", [&] { board.seed = Seed::from_text(given.value); }},
      {"instances", [&] { board.instances = whole_number(given, 1, max_nonces); }},
      {"input", add_input}};
  std::vector<std::string> known{"title", "requests_per_second", "max_storage"};
  for (const auto& [key, set] : setters) {
    if (key == given.key) return set();
    known.push_back(key);
  }
  throw InputError{unknown_name("key", given.key, known)};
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
  if (board.challenge == nullptr) throw InputError{"it names no challenge"};
  const ChallengeInfo& info = board.challenge->info();
  const bool fixed = board.seed || !board.inputs.empty();
  board.kind = fixed ? BoardKind::fixed : info.ranking == Ranking::time ? BoardKind::timed : BoardKind::fresh;
  if (board.opens && board.closes && *board.closes <= *board.opens) throw InputError{"it closes before it opens"};
  if (board.seed && !board.inputs.empty()) throw InputError{"it has both a seed and an input; give one of them"};
  if (!board.seed && section.find("instances") != nullptr) throw InputError{"instances goes only with a seed"};
  if (fixed && info.ranking == Ranking::time)
    throw InputError{concat(board.challenge->name(), " is ranked by time, and the answer to a fixed instance could be ",
                            "computed before the clock starts; leave out seed and input")};
  for (const char* key : {"nonces", "sample", "time_per_nonce", "upload_time", "floor"})
    if (fixed && section.find(key) != nullptr) throw InputError{concat(key, " does not go with a seed or an input")};

  const InstanceSource source{board.instance(fixed ? board.seed : Seed{}, 0)};
  if (source.files().size() > board.inputs.size()) throw InputError{"its track names a file; give that as an input"};
  if (!fixed && !needs_a_seed(board))
    throw InputError{"its track has the same instance for every seed, so the answer could be computed in advance"};
}

}  // namespace

Rules read_rules(const std::filesystem::path& file) {
  TextReader text{file, '#'};
  if (text.bytes_left() > max_rules_bytes) text.fail_file(concat("past the limit of ", max_rules_bytes, " bytes"));
  const auto on_line = [&](std::size_t line, const std::string& subject, const std::function<void()>& step) {
    try {
      step();
    } catch (const InputError& error) {
      text.fail_at(line, subject + error.what());
    }
  };

  Rules rules;
  Board defaults;
  for (const Section& section : read_sections(text)) {
    Board board = defaults;
    board.name = section.name;
    for (const Assignment& given : section.assignments)
      on_line(given.line, "", [&] {
        if (!set_contest_key(rules, given))
          set_board_key(board, given, file.parent_path());
        else if (!section.name.empty())
          throw InputError{concat(given.key, " is for the whole contest, so it goes before the first [BOARD]")};
      });
    if (section.name.empty()) {
      defaults = board;
      continue;
    }
    on_line(section.line, concat("board ", board.name, ": "), [&] { complete(board, section); });
    rules.boards.push_back(std::move(board));
  }
  if (rules.boards.empty()) text.fail_file("there is no board; begin one with a line such as [main]");
  return rules;
}

std::string default_rules_text() {
  std::string text = R"(# The server reads this file when it starts.
title = A seedjudge contest
requests_per_second = 100
max_storage = 20G

# These hold for every board that does not say otherwise.
# opens = 2030-01-01 09:00 UTC
# closes = 2030-01-31 18:00 UTC
attempts_per_day = 50
nonces = 16..256
time_per_nonce = 60s
max_upload = 256M
# The quality of a missing or rejected solution. The baseline has 0, and twice its cost has -1000000.
floor = -1000000
)";
  for (const AnyChallenge* challenge : all_challenges()) {
    const ChallengeInfo& info = challenge->info();
    if (info.standard_tracks.empty()) continue;
    const std::string keys =
        concat("challenge = ", challenge->name(), "\ntrack = ", info.standard_tracks.front(), '\n');
    text += concat("\n[", challenge->name(), "]\n", keys);
    if (info.ranking == Ranking::quality)
      text += concat("\n# With a seed, or with input = FILE, everyone gets the same instances.\n[", challenge->name(),
                     "-fixed]\n", keys, "seed = ", Seed::from_entropy().hex(), "\ninstances = 3\n");
  }
  return text;
}

}  // namespace seedjudge::contest
