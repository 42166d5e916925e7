#include "arena/resident/host.hpp"

#include <dlfcn.h>
#include <link.h>

#include <cstdio>

#include "arena/resident/linked_solver.hpp"
#include "arena/resident/solver_side.hpp"
#include "arena/sandbox/session.hpp"
#include "common/text/format.hpp"

#if SEEDJUDGE_HAS_CUDA
#include "common/gpu/kernel_probe.hpp"
#endif

namespace seedjudge::resident {
namespace {

bool serves_if_asked = false;

using EntryPoint = int(const seedjudge_call*);

/// Throws InputError.
EntryPoint* load_library(const std::string& file) {
  constexpr int most_versions = 100;
  void* library = dlopen(("./" + file).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr)
    throw InputError{ErrorCode::missing_dependency, formatted("cannot load the library: {}", dlerror())};
  const auto entry_point = [&](int version) {
    return dlsym(library, formatted("seedjudge_solve_v{}", version).c_str());
  };
  if (void* found = entry_point(SEEDJUDGE_HEADER_VERSION)) return reinterpret_cast<EntryPoint*>(found);
  for (int version = 0; version < most_versions; ++version)
    if (entry_point(version) != nullptr)
      throw InputError{ErrorCode::unsupported_version,
                       formatted("{} was built with version {} of seedjudge.h, and this program needs version {}", file,
                                 version, SEEDJUDGE_HEADER_VERSION)};
  throw InputError{ErrorCode::missing_value,
                   formatted("{} has no entry point: include seedjudge.h and define seedjudge_solve, whose symbol is "
                             "seedjudge_solve_v{}",
                             file, SEEDJUDGE_HEADER_VERSION)};
}

[[noreturn]] void serve_library(SolverSide& side, const std::string& file) {
  // What the solver has printed must reach its log even if it then crashes or hangs.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  EntryPoint* solve = nullptr;
  try {
    solve = load_library(file);
  } catch (const InputError& error) {
    side.channel().send(Message{"unfit", error.what()});
    throw;
  }
  side.serve([solve](SolverSide& call) -> std::optional<std::string> {
    if (const int status = solve(&call); status != 0) return formatted("the solver gave up, with status {}", status);
    return std::nullopt;
  });
}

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
  try {
    const std::vector<std::string> words{argv + 2, argv + argc};
    Channel channel{sandbox::Session::socket_number, Channel::Side::solver};
    SolverSide side{channel, words.at(0) == name_of(Device::gpu) ? Device::gpu : Device::cpu};
    if (words.at(1) == "library") serve_library(side, words.at(2));
    if (words.at(1) == "linked") serve_linked(side, words.at(2), words.at(3), std::stoull(words.at(4)));
    side.serve(solve_nothing);
  } catch (const Breakdown& breakdown) {
    // The judge has hung up, as it does under a profiler, which may write its data in an exit handler.
    if (breakdown.outcome == Outcome::crashed) std::exit(EXIT_SUCCESS);
    end_process(breakdown);
  } catch (const std::exception& error) {
    end_process(error);
  }
}

bool can_host() { return serves_if_asked; }

std::vector<std::filesystem::path> program_files() {
  using Files = std::vector<std::filesystem::path>;
  Files files{std::filesystem::read_symlink("/proc/self/exe")};
  const auto add = [](dl_phdr_info* object, std::size_t /*size*/, void* list) {
    if (object->dlpi_name[0] == '/') static_cast<Files*>(list)->emplace_back(object->dlpi_name);
    return 0;
  };
  dl_iterate_phdr(add, &files);
  return files;
}

}  // namespace seedjudge::resident
