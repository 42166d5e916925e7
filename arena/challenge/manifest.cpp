#include "arena/challenge/manifest.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "challenges/registry.hpp"
#include "common/text/format.hpp"
#include "common/text/ini.hpp"
#include "common/text/unicode.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::challenge_folder {
namespace {

constexpr std::size_t max_keys = 200;
constexpr std::size_t max_name_letters = 64;
constexpr std::size_t max_line_bytes = 10'000;
constexpr std::string_view word_letters = "abcdefghijklmnopqrstuvwxyz_0123456789";

/// What the judge tells a challenge's programs or its solvers.
constexpr std::array judges_own_names{"instance", "solution",   "secret",      "seed",     "seed32",
                                      "seed64",   "threads",    "device",      "function", "challenge",
                                      "track",    "time_limit", "memory_limit"};

bool is_word(std::string_view text, std::string_view other_letters = "") {
  return !text.empty() && std::isdigit(static_cast<unsigned char>(text.front())) == 0 &&
         lower_case(text).find_first_not_of(concat(word_letters, other_letters)) == std::string::npos;
}

std::string choice_in(const ini::Assignment& line, const std::vector<std::string>& choices) {
  Settings given;
  given.add(line.key, line.value);
  return choices[given.choice(line.key, choices)];
}

Program program_in(const std::string& text) {
  const std::size_t mark = text.rfind(".py:");
  return {text, mark != std::string::npos && text.find(' ') == std::string::npos && is_word(text.substr(mark + 4))};
}

/// The names in braces outside any quotes. Within quotes, braces may well be awk's or Python's.
std::vector<std::string> bare_placeholders_in(std::string_view command) {
  std::vector<std::string> names;
  char open_quote = 0;
  for (std::size_t at = 0; at < command.size(); ++at) {
    const char letter = command[at];
    if (letter == '\\' && open_quote != '\'') {
      ++at;
    } else if (open_quote != 0) {
      if (letter == open_quote) open_quote = 0;
    } else if (letter == '"' || letter == '\'') {
      open_quote = letter;
    } else if (letter == '{' && !command.substr(0, at).ends_with('$')) {
      const std::size_t end = command.find('}', at);
      if (end != std::string_view::npos && is_word(command.substr(at + 1, end - at - 1)))
        names.emplace_back(command.substr(at + 1, end - at - 1));
    }
  }
  return names;
}

/// A program would get such a placeholder as it stands, and may well read it as 0 without a word.
void refuse_unknown_placeholders(const Manifest& manifest, const ini::Assignment& line) {
  std::vector<std::string> given{"instance", "solution", "secret"};
  if (line.key == "generator") {
    given = {"seed", "seed64", "secret"};
    for (const TrackKey& key : manifest.keys) given.push_back(key.spec().key);
  }
  for (const std::string& name : bare_placeholders_in(line.value))
    if (std::ranges::count(given, name) == 0)
      throw InputError{ErrorCode::unknown_setting, unknown_name("placeholder of the " + line.key, name, given)};
}

Quality worst_in(const std::string& text) {
  if (const auto whole = parse_number<std::int64_t>(text)) return *whole;
  if (const auto real = parse_number<double>(text); real && std::abs(*real) < 0x1p63) return *real;
  throw InputError{ErrorCode::bad_number, formatted("worst is {}; it must be a number within ±2^63", quote(text))};
}

Seconds time_limit_in(const std::string& text) {
  if (const auto seconds = parse_number<double>(text); seconds && *seconds > 0 && *seconds <= 1e6)
    return Seconds{*seconds};
  throw InputError{ErrorCode::bad_number,
                   formatted("time_limit is {}; it must be a number of seconds above 0, up to 1e6", quote(text))};
}

std::filesystem::path subfolder_in(const std::string& text) {
  std::filesystem::path folder = (std::filesystem::path{text} / "").lexically_normal().parent_path();
  if (folder.empty() || folder.is_absolute() || *folder.begin() == ".." || folder == ".")
    throw InputError{ErrorCode::bad_value, formatted("{} is not the name of a folder within this one", quote(text))};
  return folder;
}

void take_key(Manifest& manifest, const ini::Assignment& line) {
  const std::vector<std::string> keys{"name",     "summary", "better", "worst",      "build",         "generator",
                                      "verifier", "binary",  "solver", "time_limit", "standard_track"};
  const auto& [key, value, number] = line;
  if (std::ranges::count(keys, key) == 0)
    throw InputError{ErrorCode::unknown_setting,
                     unknown_name("key", key, keys) + "; the keys of a track go below a line [track]"};
  if (key == "name") require_free_name(manifest.name = lower_case(value));
  if (key == "summary") manifest.summary = value;
  if (key == "worst") manifest.scoring.worst = worst_in(value);
  if (key == "build") manifest.build = value;
  if (key == "generator" || key == "verifier") refuse_unknown_placeholders(manifest, line);
  if (key == "generator") manifest.generator = program_in(value);
  if (key == "verifier") manifest.verifier = program_in(value);
  if (key == "binary") manifest.is_binary = choice_in(line, {"yes", "no"}) == "yes";
  if (key == "solver") manifest.solver = subfolder_in(value);
  if (key == "time_limit") manifest.time_limit = time_limit_in(value);
  if (key == "standard_track")
    manifest.standard_tracks.push_back(manifest.text_of(manifest.canonical(Settings::parse(value))));
  if (key != "better") return;
  const std::string better = choice_in(line, {"more", "less", "faster"});
  manifest.scoring.ranking = better == "faster" ? Ranking::time : Ranking::quality;
  manifest.scoring.better = better == "less" ? Better::less : Better::more;
}

void take_track_key(Manifest& manifest, const ini::Assignment& line) {
  if (line.key == "generator" || line.key == "verifier" || line.key == "build" || line.key == "better" ||
      line.key == "standard_track" || line.key == "time_limit")
    throw InputError{ErrorCode::bad_value,
                     formatted("{} cannot name a track key; move the line above [track]", quote(line.key))};
  if (!is_word(line.key))
    throw InputError{
        ErrorCode::bad_value,
        formatted("{} cannot name a track key; use letters, digits and _, and start with a letter", quote(line.key))};
  if (std::ranges::count(judges_own_names, line.key) > 0)
    throw InputError{ErrorCode::duplicate, formatted("the judge itself gives {{{}}}; rename this key", line.key)};
  if (manifest.keys.size() == max_keys)
    throw InputError{ErrorCode::limit_exceeded, formatted("past the limit of {} track keys", max_keys)};
  manifest.keys.emplace_back(line.key, line.value);
}

void require_plain_value(const ini::Assignment& line) {
  if (trim(line.value).empty()) throw InputError{ErrorCode::missing_value, quote(line.key) + " has no value"};
  if (line.value.size() > max_line_bytes)
    throw InputError{ErrorCode::limit_exceeded, formatted("the value is past the limit of {} bytes", max_line_bytes)};
  if (!is_plain_text(line.value))
    throw InputError{ErrorCode::bad_value, "the value has a control character, or the file is not saved as UTF-8"};
}

}  // namespace

std::vector<SettingSpec> Manifest::specs() const {
  std::vector<SettingSpec> all;
  std::ranges::transform(keys, std::back_inserter(all), &TrackKey::spec);
  return all;
}

Settings Manifest::canonical(const Settings& track) const {
  const Settings completed = track.completed(specs(), "track key");
  Settings spelled;
  for (const TrackKey& key : keys) spelled.add(key.spec().key, key.canonical(completed.text(key.spec().key)));
  return spelled;
}

std::string Manifest::text_of(const Settings& track) const {
  std::string text;
  for (const TrackKey& key : keys)
    text += formatted("{}{}={}", text.empty() ? "" : ",", key.spec().key, track.text(key.spec().key));
  return text;
}

Manifest read_manifest(const std::filesystem::path& file) {
  TextReader text{InputFile{file}, std::nullopt};
  std::vector<ini::Section> sections = ini::read_sections(
      text, {.repeatable = {"standard_track"}, .free_text = {"build", "generator", "verifier", "summary"}});
  Manifest manifest;
  // The track's keys come first, because the standard tracks and the generator are checked against them.
  std::rotate(sections.begin(), sections.begin() + 1, sections.end());
  for (const ini::Section& section : sections) {
    if (!section.name.empty() && section.name != "track")
      text.fail_at(ErrorCode::unknown_setting, section.line,
                   formatted("the only section is [track], but this is {}", quote(section.name)));
    for (const ini::Assignment& line : section.assignments) try {
        require_plain_value(line);
        section.name.empty() ? take_key(manifest, line) : take_track_key(manifest, line);
      } catch (const InputError& error) {
        text.fail_at(error.code, line.line, error.what());
      }
  }
  for (const auto& [key, example] :
       {std::pair{"name", "NAME"}, {"generator", "COMMAND"}, {"verifier", "COMMAND"}, {"better", "more|less|faster"}})
    if (sections.back().find(key) == nullptr)
      text.fail_file(ErrorCode::missing_setting,
                     formatted("it needs a line '{} = {}' before any section", key, example));
  if (manifest.scoring.worst && manifest.scoring.ranking == Ranking::time)
    text.fail_at(ErrorCode::conflicting_options, sections.back().find("worst")->line,
                 "worst is a quality, so it does not go with 'better = faster'");
  if (manifest.standard_tracks.empty()) manifest.standard_tracks = {manifest.text_of(manifest.canonical({}))};
  return manifest;
}

void require_free_name(const std::string& name) {
  if (!is_word(name, "-") || name.front() == '-' || name.size() > max_name_letters)
    throw InputError{ErrorCode::bad_value,
                     formatted("{} cannot name a challenge; use up to {} letters, digits, - and _, and start with a "
                               "letter",
                               quote(name), max_name_letters)};
  if (std::ranges::count(all_challenges(), name, &AnyChallenge::name) > 0)
    throw InputError{ErrorCode::duplicate, formatted("{} is a built-in challenge; choose another name", quote(name))};
}

}  // namespace seedjudge::challenge_folder
