#include "arena/challenge/programs.hpp"

#include <fcntl.h>

#include "arena/challenge/verdict_text.hpp"
#include "arena/external/placeholders.hpp"
#include "arena/sandbox/enclosure.hpp"
#include "common/files/encoding.hpp"
#include "common/files/mapped_bytes.hpp"
#include "common/files/temporary_folder.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::challenge_folder {

namespace fs = std::filesystem;

struct Programs::Call {
  std::string_view role;
  const Program& program;
  Placeholders values;
  /// By placeholder. The program finds those that have contents, and may write the others.
  std::map<std::string, std::optional<std::string_view>> files;
  std::string occasion;  ///< For messages.
};

struct Programs::Output {
  std::string printed;
  std::optional<std::string> secret;
  std::string log;
};

namespace {

void require_sandbox_for(const fs::path& folder) {
  if (const auto& obstacle = sandbox::obstacle())
    throw MachineError{ErrorCode::no_sandbox,
                       formatted("the programs of {} cannot be isolated here: {}\nTo mend that, {}\nOr, if you trust "
                                 "this challenge with all your files, add --no-sandbox",
                                 folder.native(), obstacle->cause, obstacle->remedy)};
}

/// A file that a program has left. A link could lead to any of the user's files, so it counts as no file.
std::optional<std::string> left_at(const fs::path& file) {
  if (std::error_code ignored; !is_regular_file(symlink_status(file, ignored))) return std::nullopt;
  return file_size(file) == 0 ? "" : std::string{map_file(file).bytes()};
}

std::string failure_of(const sandbox::Ending& ending, Seconds time_limit) {
  if (ending.outcome == Outcome::timed_out) return formatted("passed its time_limit of {} seconds", time_limit.count());
  constexpr std::string_view subject = "the solver ";
  return ending.failure.substr(ending.failure.starts_with(subject) ? subject.size() : 0);
}

}  // namespace

Programs::Programs(const fs::path& folder, Manifest manifest, bool sandboxed)
    : manifest_{std::move(manifest)}, isolation_{.sandboxed = sandboxed, .folder_origin = fs::canonical(folder)} {
  if (sandboxed && manifest_.build) require_sandbox_for(folder);
  copy_ = build_solver_folder(folder, {.build = manifest_.build}, isolation_);
}

Instance Programs::generate(const Settings& track, const Seed& seed, Progress& progress) const {
  const Settings canonical = manifest_.canonical(track);
  const std::string track_text = manifest_.text_of(canonical);
  Call call{"generator",
            manifest_.generator,
            {canonical.values().begin(), canonical.values().end()},
            {{"secret", std::nullopt}},
            track_text.empty() ? "" : " on the track " + printable(track_text)};
  call.values.insert({{"seed", seed.hex()}, {"seed64", std::to_string(seed.word(0))}});
  Output output = run(call, progress);
  if (output.printed.empty()) throw fault(call, "gave an empty instance", output.log);
  if (manifest_.is_binary) return {std::move(output.printed), std::move(output.secret), track_text};
  try {
    return {plain_text_of(output.printed, "the instance"), std::move(output.secret), track_text};
  } catch (const FormatError&) {
    throw fault(call, "gave an instance that is not text, without 'binary = yes'", output.log);
  }
}

Verdict Programs::verify(const Instance& instance, std::string_view solution, Progress& progress) const {
  const Call call{
      "verifier",
      manifest_.verifier,
      {},
      {{"instance", instance.content}, {"solution", solution}, {"secret", instance.secret}},
      (manifest_.is_binary ? "" : ", given the answer " + quote(trim(solution))) +
          (instance.file.empty() ? "" : formatted(" on {}, which may be malformed and has no secret", instance.file))};
  const Output output = run(call, progress);
  try {
    return read_verdict(output.printed, manifest_.scoring.ranking);
  } catch (const InputError& error) {
    throw fault(call, "gave no verdict", formatted("{}\n{}", error.what(), output.log));
  }
}

std::string Programs::command_for(const Call& call) const {
  if (!call.program.is_function) return call.program.command;
  std::string command =
      formatted(R"(exec "$PYTHON" -B -c "$CALLER" {} {})", call.role, manifest_.is_binary ? "binary" : "text");
  for (const TrackKey& key : manifest_.keys) command += formatted(" {}:{}", key.spec().key, key.kind());
  return command;
}

Programs::Output Programs::run(const Call& call, Progress& progress) const {
  if (isolation_.sandboxed) require_sandbox_for(copy_.source);
  std::optional<TemporaryFolder> unsandboxed;
  const fs::path scratch = isolation_.sandboxed ? sandbox::scratch_folder : unsandboxed.emplace().path();
  Placeholders values = call.values;
  for (const auto& [name, content] : call.files) values[name] = scratch / name;
  // The same bytes must come of a seed whatever the user's locale, and however Python orders its sets.
  sandbox::Task task{.command = R"(exec > "$PRINTED"; )" + substituted(command_for(call), values),
                     .variables = {{"PRINTED", scratch / "printed"}, {"LC_ALL", "C.UTF-8"}, {"PYTHONHASHSEED", "0"}},
                     .folder = copy_.built,
                     .limits = {.output = max_content_bytes},
                     .isolation = isolation_};
  for (const auto& [name, value] : values) task.variables[variable_for(name)] = value;
  if (call.program.is_function) {
    const std::lock_guard lock{mutex_};
    task.variables.insert({{"PYTHON", python_},
                           {"CALLER", std::string{python_caller_text}},
                           {"SEEDJUDGE_FUNCTION", call.program.command}});
  }

  sandbox::Enclosure enclosure{task, isolation_.sandboxed && sandbox::has_own_proc()};
  const Descriptor opened = enclosure.open_inside(scratch);
  const fs::path inside = formatted("/proc/self/fd/{}", opened.number());
  for (const auto& [name, content] : call.files)
    if (content) write_all(open_to_write(inside / name, O_CREAT), *content, name);

  constexpr Seconds between_heartbeats{0.1};
  const Stopwatch clock;
  enclosure.process().release();
  while (!enclosure.listen(between_heartbeats)) {
    progress.heartbeat();
    if (clock.elapsed() >= manifest_.time_limit) enclosure.stop(Outcome::timed_out);
  }
  const sandbox::Ending ending = enclosure.finish();
  if (ending.outcome != Outcome::answered)
    throw fault(call, failure_of(ending, manifest_.time_limit), ending.stderr_tail);
  Output output{.printed = left_at(inside / "printed").value_or(""), .log = ending.stderr_tail};
  // A verifier has read a stranger's solution, so nothing else that it leaves is kept.
  if (&call.program != &manifest_.generator) return output;
  output.secret = left_at(inside / "secret");
  if (const auto python = left_at(inside / "python"); python && python->starts_with('/')) {
    const std::lock_guard lock{mutex_};
    python_ = *python;
  }
  return output;
}

InputError Programs::fault(const Call& call, std::string_view cause, std::string_view log) const {
  const std::string message = formatted("the challenge {} is at fault: its {} {}{}\n{}", copy_.source.native(),
                                        call.role, cause, call.occasion, printable(trim(log), "\n\t"));
  return {ErrorCode::challenge_failed, std::string{trim(message)}};
}

std::string plain_text_of(std::string_view bytes, std::string_view file) {
  constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
  constexpr std::string_view never_in_text{"\0\xfe\xff", 3};
  std::string decoded;
  std::string_view text = text_in(bytes, decoded, file);
  // Reading the result again must change nothing, as a stored solution is known by its hash.
  while (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
  std::string plain;
  plain.reserve(text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (never_in_text.find(text[at]) != std::string_view::npos)
      throw format_error(ErrorCode::bad_encoding, file, "this is binary, and the challenge takes text");
    if (text[at] != '\r' || !text.substr(at).starts_with("\r\n")) plain += text[at] == '\r' ? '\n' : text[at];
  }
  return plain;
}

}  // namespace seedjudge::challenge_folder
