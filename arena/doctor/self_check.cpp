#include <mutex>

#include "arena/doctor/doctor.hpp"
#include "arena/pipeline.hpp"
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
  const Context on_cpu{threads};
  const InstanceSource source{{challenge, Settings::parse(track), Seed::from_text("doctor")}};
  const AnyInstance instance = source.make({threads, Device::gpu, warnings});
  if (challenge.describe(instance, on_cpu).hash != challenge.describe(source.make(on_cpu), on_cpu).hash)
    return {Health::failed, "the GPU generates another instance than the CPU"};
  if (solvers_of(challenge.name()).empty()) return {Health::ok, "the instance is the CPU's; there is no solver"};

  Plan plan{{source.request()}, std::nullopt};
  plan.settle_device();
  const Result result = execute(plan, {.instance = instance}, {.threads = threads, .progress = warnings});
  if (const auto& rejection = result.judgement->verdict.rejection)
    return {Health::failed, formatted("the answer of {} is rejected: {}", result.solver->name, rejection->message)};
  return {warnings.text.empty() ? Health::ok : Health::lacking,
          formatted("the instance is the CPU's, and the answer of {} verifies{}", result.solver->name, warnings.text)};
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
