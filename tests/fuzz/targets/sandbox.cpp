#include "arena/sandbox/jit_cache.hpp"
#include "arena/sandbox/needs/imports.hpp"
#include "arena/sandbox/needs/run_path.hpp"
#include "tests/fuzz/targets/target.hpp"

namespace seedjudge::fuzz {
namespace {

bool fuzz_script(std::string_view script) {
  bool asks = false;
  for (const char* name : {"s", "s.py", "s.js", "s.pl", "s.lua"}) {
    const sandbox::Imports imports = sandbox::imports_of(name, script);
    for (const std::string& module : imports.modules)
      require(!module.starts_with('/') && module.find("..") == std::string::npos, "a module stays in its folder");
    asks |= !imports.modules.empty();
  }
  return asks;
}

const Registration script_target{"script", fuzz_script};
const Registration run_path_target{
    "run-path", [](std::string_view bytes) { return !sandbox::run_path_of(named_file("program", bytes)).empty(); }};
const Registration fat_binary_target{"fat-binary",
                                     [](std::string_view bytes) { return sandbox::needs_jit(bytes, 90); }};

}  // namespace
}  // namespace seedjudge::fuzz
