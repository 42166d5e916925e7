#include "contest/rules/rules_file.hpp"

#include <charconv>
#include <cmath>
#include <functional>
#include <map>

#include "arena/challenge/open.hpp"
#include "arena/folder/solver_folder.hpp"
#include "common/text/format.hpp"
#include "common/text/ini.hpp"
#include "common/text/user_text.hpp"
#include "contest/rules/commitment.hpp"
#include "contest/source/source_files.hpp"
#include "contest/store/entrants.hpp"
#include "runs/store/job.hpp"
#include "solvers/solver.hpp"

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

bool yes_or_no(const Assignment& given) {
  const std::string word = lower_case(given.value);
  if (word != "yes" && word != "no" && word != "true" && word != "false") refuse_value(given, "yes or no");
  return word == "yes" || word == "true";
}

BoardKind kind_in(const Assignment& given) {
  for (const BoardKind kind : {BoardKind::judged, BoardKind::fresh, BoardKind::timed, BoardKind::fixed})
    if (lower_case(given.value) == name_of(kind)) return kind;
  refuse_value(given, "judged, fresh, timed or fixed");
}

/// Finds the files that the contest file names, and notes them in the rules.
struct NamedFiles {
  std::filesystem::path base;
  ContestRules& rules;

  [[nodiscard]] std::filesystem::path path(std::string_view name) const {
    return rules.named_files.emplace_back(std::filesystem::absolute(base / name).lexically_normal());
  }
  [[nodiscard]] std::shared_ptr<const Statement> statement(const std::string& name) const {
    return std::make_shared<Statement>(read_statement(path(name)));
  }
  /// One file, or several with " + " between them.
  [[nodiscard]] std::vector<Input> inputs(std::string_view names) const {
    constexpr std::string_view plus = " + ";
    std::error_code ignored;
    const std::size_t end = exists(base / names, ignored) ? names.npos : names.find(plus);
    const std::filesystem::path file = path(trim(names.substr(0, end)));
    std::vector<Input> all{{file, hash_file(file)}};
    if (end != names.npos)
      for (Input& further : inputs(names.substr(end + plus.size()))) all.push_back(std::move(further));
    return all;
  }
};

/// Applies the key if it is a contest-wide one, and returns whether it was.
bool set_contest_key(ContestRules& rules, const Assignment& given) {
  if (given.key == "title")
    rules.title = given.value;
  else if (given.key == "requests_per_second")
    rules.requests_per_second = whole_number(given, 1, huge_count);
  else if (given.key == "max_storage")
    rules.max_storage = size_in(given);
  else if (given.key == "private")
    rules.is_private = yes_or_no(given);
  else
    return false;
  return true;
}

/// A board while its keys are read. What some of them mean depends on the others.
struct DraftBoard : Board {
  std::optional<BoardKind> stated_kind;
  std::optional<std::int64_t> stated_instances;
  std::optional<std::int64_t> stated_public_instances;
  std::vector<std::string> baseline_labels;
  std::optional<std::filesystem::path> starter_folder;
};

void set_board_key(DraftBoard& board, const Assignment& given, const NamedFiles& files) {
  constexpr std::int64_t most_exact_in_double = std::int64_t{1} << 53;
  constexpr std::int64_t most_public_instances = 16;
  Terms& terms = board.terms;
  const auto set_challenge = [&] {
    board.challenge = &open_challenge(
        names_folder(given.value) ? files.path(given.value).native() : lower_case(given.value), files.base);
  };
  const auto set_penalty_score = [&] {
    board.penalty_score = whole_number(given, -most_exact_in_double, most_exact_in_double);
    board.penalty_sinks = false;
  };
  const auto set_max_source = [&] {
    board.max_source = size_in(given);
    if (board.max_source > max_source_bytes) refuse_value(given, formatted("{}M at most", max_source_bytes >> 20));
  };
  const std::vector<std::pair<std::string, std::function<void()>>> setters{
      {"kind", [&] { board.stated_kind = kind_in(given); }},
      {"challenge", set_challenge},
      {"track", [&] { board.track = runs::text_of(Settings::parse(lower_case(given.value))); }},
      {"statement", [&] { board.statement = files.statement(given.value); }},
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
      {"instances", [&] { board.stated_instances = whole_number(given, 1, max_nonces); }},
      {"input", [&] { terms.hidden.files.push_back(files.inputs(given.value)); }},
      {"machine", [&] { terms.machine = lower_case(given.value); }},
      {"memory_limit", [&] { terms.memory_limit = size_in(given); }},
      {"build_time", [&] { terms.build_time = duration_in(given); }},
      {"max_source", set_max_source},
      {"public_instances", [&] { board.stated_public_instances = whole_number(given, 0, most_public_instances); }},
      {"public_input", [&] { terms.shown.files.push_back(files.inputs(given.value)); }},
      {"final_instances", [&] { board.final_instances.nonces = whole_number(given, 1, max_nonces); }},
      {"final_input", [&] { board.final_instances.files.push_back(files.inputs(given.value)); }},
      {"baseline", [&] { board.baseline_labels.push_back(given.value); }},
      {"starter", [&] { board.starter_folder = files.path(given.value); }}};
  std::vector<std::string> known{"title", "requests_per_second", "max_storage", "private"};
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

void refuse_keys(const Section& section, std::initializer_list<const char*> keys, std::string_view why) {
  for (const char* key : keys)
    if (section.find(key) != nullptr) throw InputError{ErrorCode::conflicting_options, formatted("{} {}", key, why)};
}

/// Refuses a track that does not go with the inputs, and one whose answer could be computed in advance.
void check_track(const Board& board, const std::vector<Input>& inputs, bool is_secret) {
  const InstanceSource source{board.instance(is_secret ? Seed{} : board.seed, 0, inputs)};
  if (source.files().size() > inputs.size())
    throw InputError{ErrorCode::conflicting_options, "its track names a file; give that as an input"};
  if (is_secret && inputs.empty() && !needs_a_seed(board))
    throw InputError{ErrorCode::conflicting_options,
                     "its track has the same instance for every seed, so the answer could be computed in advance"};
}

/// Completes a board whose entrants send answers.
void complete_answer_board(DraftBoard& board, const Section& section) {
  for (const std::vector<Input>& inputs : std::exchange(board.terms, {}).hidden.files)
    board.inputs.insert(board.inputs.end(), inputs.begin(), inputs.end());
  const bool fixed = board.seed || !board.inputs.empty();
  board.kind = fixed ? BoardKind::fixed : board.ranking == Ranking::time ? BoardKind::timed : BoardKind::fresh;
  if (board.stated_kind.value_or(board.kind) != board.kind)
    throw InputError{
        ErrorCode::conflicting_options,
        formatted("its kind is {}, but {} makes it {}", name_of(*board.stated_kind),
                  fixed ? "a seed or an input" : "its challenge, without a seed or an input,", name_of(board.kind))};
  if (!board.seed) refuse_keys(section, {"instances"}, "goes only with a seed");
  if (fixed && board.ranking == Ranking::time)
    throw InputError{
        ErrorCode::conflicting_options,
        formatted("{} is ranked by time, and the answer to a fixed instance could be computed before the clock starts; "
                  "leave out seed and input, or set kind = judged",
                  board.challenge->name())};
  if (fixed)
    refuse_keys(section, {"nonces", "sample", "time_per_nonce", "upload_time", "floor"},
                "does not go with a seed or an input");
  refuse_keys(section,
              {"machine", "memory_limit", "build_time", "max_source", "public_instances", "public_input",
               "final_instances", "final_input", "baseline", "starter"},
              "goes only with kind = judged");
  board.instances = board.stated_instances.value_or(1);
  if (!board.penalty_sinks && board.better == Better::less) board.penalty_score = -board.penalty_score;
  check_track(board, board.inputs, /*is_secret=*/!fixed);
}

/// Reads NAME or ./FOLDER, either with :key=value,key=value.
Baseline baseline_of(const Board& board, const std::string& label, const NamedFiles& files) {
  const std::size_t colon = label.find(':');
  const std::string solver = label.substr(0, colon);
  Baseline baseline{.label = checked_name("the baseline", label),
                    .settings = Settings::parse(colon == std::string::npos ? "" : label.substr(colon + 1))};
  std::string version;
  if (names_folder(solver)) {
    const SourceFiles source = read_source(files.path(solver), max_source_bytes);
    const SolverManifest manifest = manifest_of(source, board.challenge->name());
    std::ignore = baseline.settings.completed(manifest.settings, solver + " setting");
    baseline.source = std::make_shared<std::string>(pack_source(source));
    baseline.device = manifest.device;
    version = hash_of(source).hex();
  } else {
    baseline.built_in = lower_case(solver);
    try {
      const SolverInfo& info = find_solver(board.challenge->name(), solver).info;
      baseline.device = info.device;
      std::ignore = baseline.settings.completed(info.settings, solver + " setting");
    } catch (const InputError& error) {
      // A server without GPU code does not know the solvers that its workers may have.
      if (SEEDJUDGE_HAS_CUDA == 1 || error.code != ErrorCode::unknown_solver) throw;
      baseline.device = Device::gpu;
    }
  }
  baseline.key = formatted("baseline {} {} {}", board.name, label, version);
  return baseline;
}

void complete_judged_board(DraftBoard& board, const Section& section, const NamedFiles& files) {
  constexpr std::int64_t usual_public_instances = 2;
  constexpr std::int64_t final_instances_each = 4;
  refuse_keys(section, {"sample", "upload_time", "floor"}, "does not go with kind = judged");
  Terms& terms = board.terms;
  InstanceSet& last = board.final_instances;
  const bool generated = terms.hidden.files.empty();
  if (generated && !(terms.shown.files.empty() && last.files.empty()))
    throw InputError{ErrorCode::conflicting_options, "public_input and final_input go only with an input"};
  if (!generated) refuse_keys(section, {"public_instances", "nonces"}, "does not go with an input");

  if (board.seed == Seed::from_text(public_seed))
    throw InputError{ErrorCode::conflicting_options,
                     "its seed is that of the public instances, so none would be hidden"};
  board.kind = BoardKind::judged;
  terms.challenge = board.challenge->identity();
  terms.generator_version = board.challenge->info().generator_version;
  terms.ranking = board.ranking;
  terms.better = board.better;
  terms.track = board.track;
  terms.seed = std::exchange(board.seed, std::nullopt);
  terms.time_limit = board.time_per_nonce;
  if (board.recount.scope == Recount::Scope::sample) terms.recount_sample = board.recount.number;
  terms.hidden.nonces = board.stated_instances.value_or(generated ? board.least_nonces : 1);
  terms.shown.nonces = generated ? board.stated_public_instances.value_or(usual_public_instances)
                                 : static_cast<std::int64_t>(!terms.shown.files.empty());
  if (last.files.empty()) last.files = terms.hidden.files;
  if (last.nonces == 0) last.nonces = std::clamp(final_instances_each * terms.hidden.nonces, final_legs, max_nonces);
  if (std::max(terms.hidden.size(), last.size()) > max_nonces)
    throw InputError{ErrorCode::limit_exceeded, formatted("a round is past the limit of {} instances", max_nonces)};
  check_track(board, generated ? std::vector<Input>{} : terms.hidden.files.front(), /*is_secret=*/true);

  for (const std::string& label : board.baseline_labels) board.baselines.push_back(baseline_of(board, label, files));
  if (!board.starter_folder) return;
  const SourceFiles starter = read_source(*board.starter_folder, board.max_source);
  std::ignore = manifest_of(starter, board.challenge->name());
  board.starter = std::make_shared<std::string>(pack_source(starter));
}

void complete(DraftBoard& board, const Section& section, const NamedFiles& files) {
  if (board.challenge == nullptr) throw InputError{ErrorCode::missing_setting, "it names no challenge"};
  board.ranking = board.challenge->info().ranking;
  board.better = board.ranking == Ranking::time ? Better::less : board.challenge->info().better;
  if (board.opens && board.closes && *board.closes <= *board.opens)
    throw InputError{ErrorCode::inconsistent, "it closes before it opens"};
  if (board.seed && !board.terms.hidden.files.empty())
    throw InputError{ErrorCode::conflicting_options, "it has both a seed and an input; give one of them"};
  if (board.stated_kind == BoardKind::judged)
    complete_judged_board(board, section, files);
  else
    complete_answer_board(board, section);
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
  const NamedFiles files{file.parent_path(), rules};
  const ini::Dialect dialect{.repeatable = {"input", "public_input", "final_input", "baseline"},
                             .free_text = {"title"}};
  DraftBoard defaults;
  for (const Section& section : ini::read_sections(text, dialect)) {
    DraftBoard board = defaults;
    board.name = section.name;
    on_line(section.line, "", [&] { check_board_name(board.name); });
    for (const Assignment& given : section.assignments)
      on_line(given.line, "", [&] {
        if (given.value.empty())
          throw InputError{ErrorCode::missing_value, formatted("{} has no value", quote(given.key))};
        if (!set_contest_key(rules, given))
          set_board_key(board, given, files);
        else if (!section.name.empty())
          throw InputError{ErrorCode::conflicting_options,
                           formatted("{} is for the whole contest, so it goes before the first [BOARD]", given.key)};
      });
    if (section.name.empty()) {
      // The statement that comes before the boards is the contest's own.
      rules.statement = std::exchange(board.statement, nullptr);
      defaults = board;
      continue;
    }
    on_line(section.line, formatted("board {}: ", board.name), [&] { complete(board, section, files); });
    rules.boards.push_back(std::move(board));
  }
  if (rules.boards.empty())
    text.fail_file(ErrorCode::missing_setting, "there is no board; begin one with a line such as [main]");
  return rules;
}

}  // namespace seedjudge::contest
