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
  const Resources on_gpu{threads, Device::gpu, warnings};
  const InstanceRequest request{challenge, Settings::parse(track), Seed::from_text("doctor")};
  const Digest expected = generate(request, std::nullopt, {threads, Device::cpu}).instance.hash;
  const bool has_solver = !solvers_of(challenge.name()).empty();
  const Result result =
      has_solver ? execute(Plan{{request}, Device::gpu}, {}, on_gpu) : generate(request, std::nullopt, on_gpu);
  if (result.instance.hash != expected) return {Health::failed, "the GPU generates another instance than the CPU"};
  if (!has_solver) return {Health::ok, "the instance is the CPU's; there is no solver"};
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
