#include <mutex>

#include "arena/attempt.hpp"
#include "arena/doctor/doctor.hpp"
#include "common/text/format.hpp"

namespace seedjudge {
namespace {

class KeptWarnings : public Progress {
 public:
  void warn(std::string_view message) override {
    const std::lock_guard lock{mutex_};
    text += formatted("; {}", message);
  }

  std::string text;

 private:
  std::mutex mutex_;
};

struct Checked {
  Health health;
  std::string detail;
};

Checked check_track(const AnyChallenge& challenge, const std::string& track, ThreadPool& threads) {
  KeptWarnings warnings;
  const Context on_cpu{.threads = threads, .recount = Recount::self_check()};
  const Context on_gpu{threads, Device::gpu, warnings};
  const InstanceSource source{{challenge, Settings::parse(track), Seed::from_text("doctor")}};
  const AnyInstance instance = source.make(on_cpu);
  const Description description = challenge.describe(instance, on_cpu);
  if (challenge.describe(source.make(on_gpu), on_cpu).hash != description.hash)
    return {Health::failed, "the GPU generates another instance than the CPU"};
  if (solvers_of(challenge.name()).empty()) return {Health::ok, "the instance is the CPU's; there is no solver"};

  Timings timings;
  const Attempt tried = attempt({}, {challenge, instance, description}, source.solver_seed(), on_gpu);
  if (const auto rejection = tried.judged_by({challenge, instance, on_cpu}, timings).verdict.rejection)
    return {Health::failed, formatted("the answer of {} is rejected: {}", tried.run.name, rejection->message)};
  return {warnings.text.empty() ? Health::ok : Health::lacking,
          formatted("the instance is the CPU's, and the answer of {} verifies{}", tried.run.name, warnings.text)};
}

}  // namespace

Finding check_on_gpu(const AnyChallenge& challenge, ThreadPool& threads) {
  const std::string topic{challenge.name()};
  const std::vector<std::string>& tracks = challenge.info().standard_tracks;
  if (tracks.empty()) return {topic, Health::lacking, "it has no standard track to check"};
  Checked checked;
  try {
    checked = check_track(challenge, tracks.front(), threads);
  } catch (const MachineError& error) {
    checked = {Health::failed, error.what()};
  }
  return {topic, checked.health, formatted("{}: {}", tracks.front(), checked.detail),
          checked.health == Health::failed ? "Use --device cpu for this challenge until the cause is found." : ""};
}

}  // namespace seedjudge
