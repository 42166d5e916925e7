#include <unistd.h>

#include "arena/doctor/doctor.hpp"
#include "arena/sandbox/sandbox.hpp"
#include "challenges/registry.hpp"
#include "common/system/control_group.hpp"
#include "common/system/machine.hpp"
#include "common/system/search_path.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"

#if SEEDJUDGE_HAS_CUDA
#include "common/gpu/cuda.hpp"
#include "common/gpu/vendor_library.hpp"
#endif

namespace seedjudge {
namespace {

Finding examine_system() {
  return {
      "system", Health::ok,
      formatted("{}, {}, {} cores, {} MiB of memory{}", operating_system(), model_of(Device::cpu), available_cores(),
                usable_memory() >> 20, usable_memory() < machine_memory() ? " in this control group" : "")};
}

Finding examine_cpu_features() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2"))
    return {"CPU features", Health::ok,
            formatted("AVX2{}{}{}", __builtin_cpu_supports("avx512f") ? ", AVX-512" : "",
                      __builtin_cpu_supports("avx512vnni") ? ", AVX-512 VNNI" : "",
                      __builtin_cpu_supports("aes") ? ", AES" : "")};
#endif
  return {"CPU features", Health::lacking, "no AVX2, so portable code runs: slower, with the same results"};
}

Finding examine_sandbox() {
  if (const auto& obstacle = sandbox::obstacle())
    return {"sandbox", Health::lacking, obstacle->cause,
            formatted("For now --exec needs --no-sandbox. To mend that, {}", obstacle->remedy)};
  if (sandbox::has_own_proc()) return {"sandbox", Health::ok, "bubblewrap can isolate solvers"};
  return {"sandbox", Health::lacking,
          formatted("solvers are isolated, but have no /proc: {}", sandbox::masked_proc().cause),
          formatted("For solvers that need it, as Java and CUDA do, {}.", sandbox::masked_proc().remedy)};
}

Finding examine_program(std::string topic, const std::string& name, std::string advice) {
  if (const auto file = find_on_path(name)) return {std::move(topic), Health::ok, *file};
  return {std::move(topic), Health::lacking, formatted("{} is not on the PATH", name), std::move(advice)};
}

Finding examine_gpu(bool demanded) {
  if (const auto why = why_no_gpu())
    return {"GPU", demanded ? Health::failed : Health::lacking, *why,
            SEEDJUDGE_HAS_CUDA == 1
                ? "All commands work on the CPU. GPU solvers need an NVIDIA GPU from Turing on, and a driver as new as "
                  "the CUDA Toolkit that built this program."
                : "All commands work on the CPU. For GPU solvers, build with CUDA Toolkit 12 or later installed."};
  std::string detail = model_of(Device::gpu);
#if SEEDJUDGE_HAS_CUDA
  detail += formatted(", compute capability {}.{}, {} MiB free", gpu::attribute(cudaDevAttrComputeCapabilityMajor),
                      gpu::attribute(cudaDevAttrComputeCapabilityMinor), gpu::free_memory() >> 20);
#endif
  return {"GPU", Health::ok, detail};
}

#if SEEDJUDGE_HAS_CUDA
Finding examine_library(const std::string& name, int major_version) {
  try {
    return {name, Health::ok, formatted("version {}", VendorLibrary{name, major_version}.version())};
  } catch (const MachineError& error) {
    return {name, Health::lacking, error.what(), "Only the baselines that 'bench' compares with need it."};
  }
}
#endif

}  // namespace

std::vector<Finding> examine_machine(const Resources& resources) {
  std::vector<Finding> findings{
      examine_system(), examine_cpu_features(), examine_sandbox(),
      examine_program("MPI", "mpirun", "To spread a run over machines, install Open MPI (openmpi-bin) or use Slurm.")};
  if (resources.device == Device::cpu) return findings;

  findings.push_back(examine_gpu(resources.device.has_value()));
#if SEEDJUDGE_HAS_CUDA
  findings.push_back(examine_library("cublas", CUDART_VERSION / 1000));
  constexpr int cusparse_of_cuda_12_and_13 = 12;
  findings.push_back(examine_library("cusparse", cusparse_of_cuda_12_and_13));
#endif
  if (why_no_gpu()) return findings;
  const auto challenges = all_challenges();
  for (std::size_t i = 0; i < challenges.size(); ++i) {
    resources.progress.update("checking the GPU", static_cast<double>(i) / challenges.size());
    findings.push_back(check_on_gpu(*challenges[i], resources.threads));
  }
  return findings;
}

bool is_healthy(const std::vector<Finding>& findings) {
  return std::ranges::count(findings, Health::failed, &Finding::health) == 0;
}

report::Document report_of(const std::vector<Finding>& findings) {
  report::Document document;
  std::vector<report::Fields> rows;
  for (const auto& [topic, health, detail, advice] : findings) {
    document.show(formatted("{:9}{}", name_of(health), topic), detail);
    document.show("", advice);
    rows.push_back(
        {{"topic", topic}, {"state", name_of(health)}, {"detail", detail}, {"advice", report::unless_empty(advice)}});
  }
  document.add({{"healthy", is_healthy(findings)}, {"findings", std::move(rows)}});
  return document;
}

}  // namespace seedjudge
