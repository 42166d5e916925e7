// The program that loads a solver folder's library. It holds none of our solvers, so a library cannot call them.
// Usage: HOST cpu|gpu FILE
#include <dlfcn.h>
#include <elf.h>

#include <cstdio>
#include <fstream>

#include "arena/resident/solver_side.hpp"
#include "common/text/format.hpp"

namespace seedjudge::resident {
namespace {

using EntryPoint = int(const seedjudge_call*);

bool is_elf(const std::string& file) {
  std::string start(SELFMAG, '\0');
  std::ifstream{file, std::ios::binary}.read(start.data(), SELFMAG);
  return start == ELFMAG;
}

/// Throws InputError.
EntryPoint* load_library(const std::string& file) {
  constexpr int most_versions = 100;
  void* library = dlopen(("./" + file).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr)
    throw InputError{is_elf(file) ? ErrorCode::missing_dependency : ErrorCode::wrong_format,
                     formatted("cannot load the library: {}", dlerror())};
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
    side.channel().send(Message{"unfit", code_name(error.code), error.what()});
    throw;
  }
  side.serve([solve](SolverSide& call) -> std::optional<std::string> {
    if (const int status = solve(&call); status != 0) return formatted("the solver gave up, with status {}", status);
    return std::nullopt;
  });
}

}  // namespace
}  // namespace seedjudge::resident

int main(int argc, char** argv) {
  using namespace seedjudge::resident;
  const std::vector<std::string> words{argv + 1, argv + argc};
  host(words, [&](SolverSide& side) { serve_library(side, words.at(1)); });
}
