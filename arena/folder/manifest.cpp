#include "arena/folder/manifest.hpp"

#include <algorithm>
#include <array>

#include "common/error.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text/ini.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::folder {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t max_settings = 200;
constexpr std::size_t max_value_bytes = 10'000;

/// What the judge tells every command, whatever the challenge.
constexpr std::array reserved_names{"instance", "solution", "seed",      "seed32", "time_limit",
                                    "threads",  "device",   "challenge", "track",  "memory_limit"};

bool is_identifier(std::string_view name) {
  const auto is_letter = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name.front())) == 0 &&
         std::ranges::all_of(name, is_letter);
}

class ManifestReader {
 public:
  explicit ManifestReader(TextReader& text) : text_{text} {}

  SolverManifest read() {
    const std::vector<ini::Section> sections = ini::read_sections(text_, {.free_text = {"build", "run"}});
    for (const ini::Section& section : sections) {
      if (!section.name.empty() && section.name != "settings")
        text_.fail_at(ErrorCode::unknown_setting, section.line,
                      formatted("the only section is [settings], but this is {}", quote(section.name)));
      for (const ini::Assignment& line : section.assignments) {
        check_value(line);
        section.name.empty() ? take_key(line) : take_setting(line);
      }
    }
    if (manifest_.challenge.empty())
      text_.fail_file(ErrorCode::missing_setting, "it needs a line 'challenge = NAME' before any section");
    if (manifest_.entry_line == 0)
      text_.fail_file(ErrorCode::missing_setting,
                      "it needs one of the keys run, library and function before any section");
    if (const ini::Assignment* binary = sections.front().find("binary"); binary != nullptr && !is_command())
      refuse(*binary, ErrorCode::conflicting_options, "binary goes only with run, as other solvers get no files");
    if (const ini::Assignment* build = sections.front().find("build")) refuse_settings_in(*build);
    return std::move(manifest_);
  }

 private:
  [[nodiscard]] bool is_command() const { return std::holds_alternative<SolverManifest::Run>(manifest_.entry); }

  [[noreturn]] void refuse(const ini::Assignment& line, ErrorCode code, std::string_view cause) const {
    text_.fail_at(code, line.line, cause);
  }

  /// A sweep over such a setting would rank one program against itself.
  void refuse_settings_in(const ini::Assignment& build) const {
    const std::string command = lower_case(build.value);
    for (const SettingSpec& setting : manifest_.settings)
      if (const std::string key = lower_case(setting.key);
          (command.find('{' + key + '}') != std::string::npos && command.find("${" + key + '}') == std::string::npos) ||
          std::ranges::count(pieces_of(command, " \t\"'${}=;/"), "seedjudge_" + key) > 0)
        refuse(
            build, ErrorCode::bad_value,
            formatted(
                "the folder is built once for all settings, so the build cannot use {}; read it when the solver runs",
                quote(setting.key)));
  }

  void check_value(const ini::Assignment& line) const {
    if (trim(line.value).empty()) refuse(line, ErrorCode::missing_value, formatted("{} has no value", quote(line.key)));
    if (line.value.size() > max_value_bytes)
      refuse(line, ErrorCode::limit_exceeded, formatted("the value is past the limit of {} bytes", max_value_bytes));
    if (printable(line.value) != line.value) refuse(line, ErrorCode::bad_value, "the value has a control character");
  }

  [[nodiscard]] std::string choice_in(const ini::Assignment& line, const std::vector<std::string>& choices) const {
    std::string choice = lower_case(line.value);
    if (std::ranges::count(choices, choice) == 0)
      refuse(line, ErrorCode::unknown_choice, unknown_name(line.key, line.value, choices));
    return choice;
  }

  [[nodiscard]] fs::path file_in(const ini::Assignment& line, std::string_view name) const {
    fs::path file = fs::path{trim(name)}.lexically_normal();
    if (!file.has_filename() || file.is_absolute() || *file.begin() == ".." || file == ".")
      refuse(line, ErrorCode::bad_value, formatted("{} is not the name of a file within the folder", quote(name)));
    return file;
  }

  [[nodiscard]] SolverManifest::Function function_in(const ini::Assignment& line) const {
    const std::size_t colon = line.value.rfind(':');
    const std::string name{colon == std::string::npos ? "" : trim(std::string_view{line.value}.substr(colon + 1))};
    if (!is_identifier(name))
      refuse(line, ErrorCode::bad_value,
             formatted("expected FILE:NAME, such as solver.py:solve, but found {}", quote(line.value)));
    return {file_in(line, line.value.substr(0, colon)), name};
  }

  void take_entry(const ini::Assignment& line) {
    if (manifest_.entry_line != 0)
      refuse(line, ErrorCode::conflicting_options,
             formatted("give only one of run, library and function; line {} has another", manifest_.entry_line));
    manifest_.entry_line = line.line;
    if (line.key == "run") manifest_.entry = SolverManifest::Run{line.value};
    if (line.key == "library") manifest_.entry = SolverManifest::Library{file_in(line, line.value)};
    if (line.key == "function") manifest_.entry = function_in(line);
  }

  void take_key(const ini::Assignment& line) {
    const std::vector<std::string> keys{"challenge", "device", "build", "run", "library", "function", "binary"};
    if (std::ranges::count(keys, line.key) == 0) {
      refuse(line, ErrorCode::unknown_setting,
             unknown_name("key", line.key, keys) + "; a solver's own settings go below a line [settings]");
    } else if (line.key == "challenge") {
      manifest_.challenge = lower_case(line.value);
      manifest_.challenge_line = line.line;
    } else if (line.key == "device") {
      manifest_.device = choice_in(line, {"cpu", "gpu"}) == "gpu" ? Device::gpu : Device::cpu;
    } else if (line.key == "binary") {
      manifest_.binary_files = choice_in(line, {"yes", "no"}) == "yes";
    } else if (line.key == "build") {
      manifest_.build = line.value;
    } else {
      take_entry(line);
    }
  }

  void take_setting(const ini::Assignment& line) {
    if (line.key == "build" || line.key == "run" || line.key == "library" || line.key == "function")
      refuse(line, ErrorCode::bad_value,
             formatted("{} cannot name a setting; move the line above [settings]", quote(line.key)));
    if (!is_identifier(line.key))
      refuse(
          line, ErrorCode::bad_value,
          formatted("{} cannot name a setting; use letters, digits and _, and start with a letter", quote(line.key)));
    if (is_command() && manifest_.entry_line != 0 && std::ranges::count(reserved_names, line.key) > 0)
      refuse(line, ErrorCode::duplicate, formatted("the judge itself gives {{{}}}; rename this setting", line.key));
    if (manifest_.settings.size() == max_settings)
      refuse(line, ErrorCode::limit_exceeded, formatted("past the limit of {} settings", max_settings));
    manifest_.settings.push_back({.key = line.key, .fallback = line.value});
  }

  TextReader& text_;
  SolverManifest manifest_;
};

}  // namespace

SolverManifest read_manifest(const fs::path& file) {
  TextReader text{InputFile{file}, std::nullopt};
  return ManifestReader{text}.read();
}

}  // namespace seedjudge::folder
