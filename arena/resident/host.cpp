#include "arena/resident/host.hpp"

#include <link.h>
#include <unistd.h>

#include "arena/resident/linked_solver.hpp"
#include "arena/resident/solver_side.hpp"
#include "common/text/format.hpp"

#if SEEDJUDGE_HAS_CUDA
#include "common/gpu/kernel_probe.hpp"
#endif

namespace seedjudge::resident {
namespace {

bool serves_if_asked = false;
std::vector<std::filesystem::path> stand_in;

/// Its settings give the arrays to answer with, as NAME=TYPE:SIZE. On a GPU it starts one kernel, as any solver must.
std::optional<std::string> solve_nothing(SolverSide& call) {
  for (const seedjudge_setting& array : std::span{call.settings, call.setting_count}) {
    const std::vector<std::string> numbers = pieces_of(array.value, ":");
    call.allocate(&call, array.name, std::stoul(numbers.at(0)), std::stoull(numbers.at(1)));
  }
#if SEEDJUDGE_HAS_CUDA
  if (call.memory == SEEDJUDGE_DEVICE) gpu::launch_probe_kernel();
#endif
  return std::nullopt;
}

}  // namespace

void serve_if_asked(int argc, char** argv) {
  serves_if_asked = true;
  if (argc < 2 || argv[1] != host_option) return;
  const std::vector<std::string> words{argv + 2, argv + argc};
  host(words, [&](SolverSide& side) {
    if (words.at(1) == "linked") serve_linked(side, words.at(2), words.at(3), std::stoull(words.at(4)));
    side.serve(solve_nothing);
  });
}

void serve_through(std::vector<std::filesystem::path> files) { stand_in = std::move(files); }

bool can_host() { return serves_if_asked || !stand_in.empty(); }

std::filesystem::path running_program() {
  return stand_in.empty() ? std::filesystem::path{formatted("/proc/{}/exe", getpid())} : stand_in.front();
}

std::vector<std::filesystem::path> program_files() {
  using Files = std::vector<std::filesystem::path>;
  if (!stand_in.empty()) return stand_in;
  Files files{std::filesystem::read_symlink("/proc/self/exe")};
  const auto add = [](dl_phdr_info* object, std::size_t /*size*/, void* list) {
    if (object->dlpi_name[0] == '/') static_cast<Files*>(list)->emplace_back(object->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(add, &files);
  return files;
}

}  // namespace seedjudge::resident
