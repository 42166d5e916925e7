#include "arena/sandbox/sandbox.hpp"

#include "arena/sandbox/enclosure.hpp"
#include "arena/sandbox/saves.hpp"
#include "common/error.hpp"

namespace seedjudge::sandbox {

namespace fs = std::filesystem;

namespace {

/// A command that answers with a file.
class Run {
 public:
  Run(const Task& task, bool with_proc) : task_{task}, enclosure_{task, with_proc} {}

  Ending finish() {
    Process& process = enclosure_.process();
    Seconds seconds{};
    Descriptor last_save;
    const bool is_timed = task_.limits.time && !task_.isolation.under;
    const Seconds limit = is_timed ? *task_.limits.time : Seconds::max();
    const Stopwatch since_setup;
    const auto keep_copy = [&] {
      saves_.keep_copy(task_.keeps_history ? std::optional{since_setup.elapsed()} : std::nullopt);
    };
    std::jthread keeper = is_timed ? keep_checking(keep_copy) : std::jthread{};

    const Stopwatch clock;
    const Seconds head_start = since_setup.elapsed();
    process.release();
    for (bool ended = false; !ended && !enclosure_.breach();) {
      constexpr Seconds between_heartbeats{0.1};
      ended = enclosure_.listen(std::min(limit - clock.elapsed(), between_heartbeats));
      task_.progress->heartbeat();
      if (clock.elapsed() >= limit) {
        seconds = clock.elapsed();
        last_save = saves_.hold();
        keeper = {};  // Stop copying first: the kill closes a half-written file, which would then look complete.
        enclosure_.stop(Outcome::timed_out);
      }
    }
    process.finish();
    if (enclosure_.breach() != Outcome::timed_out) seconds = clock.elapsed();
    keeper = {};

    const auto answer = saves_.status();
    Ending ending = enclosure_.finish(answer && S_ISREG(answer->st_mode) ? answer->st_size : 0);
    ending.seconds = seconds;
    ending.history = saves_.take_history();
    for (auto& save : ending.history.saves) save.time = std::clamp(save.time - head_start, Seconds{}, seconds);
    if (ending.outcome == Outcome::timed_out) ending.answers = saves_.take_copies();
    if (ending.outcome == Outcome::answered) last_save = saves_.hold();
    if (ending.outcome == Outcome::answered && !last_save) {
      ending.outcome = answer ? Outcome::garbled_answer : Outcome::no_answer;
      ending.failure =
          answer ? "{solution} is not a plain file that can be read" : "the solver ended without writing {solution}";
    }
    if (last_save && (ending.outcome == Outcome::answered || ending.outcome == Outcome::timed_out))
      ending.answers.push_front(std::move(last_save));
    return ending;
  }

 private:
  const Task& task_;
  Enclosure enclosure_;
  const Descriptor folder_ = enclosure_.open_inside(task_.answer.parent_path());
  Saves saves_{folder_, task_.answer.filename(), enclosure_.largest_file()};
};

/// What starting an empty sandbox reveals about this machine.
struct Trial {
  std::optional<Obstacle> obstacle;
  bool with_proc = true;
};

Trial try_sandbox(bool with_proc) {
  try {
    const Task nothing{.command = ":", .answer = fs::path{scratch_folder} / "none"};
    Run{nothing, with_proc}.finish();
    return {.with_proc = with_proc};
  } catch (const MachineError& error) {
    const std::string_view complaint = error.what();
    if (with_proc && complaint.find("mount proc") != std::string_view::npos) return try_sandbox(false);
    return {.obstacle = obstacle_behind(complaint)};
  }
}

const Trial& first_trial() {
  static const Trial trial = try_sandbox(true);
  return trial;
}

}  // namespace

const std::optional<Obstacle>& obstacle() { return first_trial().obstacle; }

bool has_own_proc() { return first_trial().with_proc; }

Ending run(const Task& task) { return Run{task, task.isolation.sandboxed && has_own_proc()}.finish(); }

}  // namespace seedjudge::sandbox

std::optional<std::string> seedjudge::why_no_sandbox() {
  if (const auto& found = sandbox::obstacle()) return found->cause;
  return std::nullopt;
}
