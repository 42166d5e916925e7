#include "arena/folder/exclusions.hpp"
#include "arena/folder/manifest.hpp"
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

bool fuzz_manifest(std::string_view text) {
  const SolverManifest manifest = folder::read_manifest(named_file(folder::manifest_name, text));
  std::filesystem::path file = "none";
  if (const auto* library = std::get_if<SolverManifest::Library>(&manifest.entry)) file = library->file;
  if (const auto* function = std::get_if<SolverManifest::Function>(&manifest.entry)) file = function->file;
  require(file.is_relative() && std::ranges::count(file, "..") == 0, "the entry's file lies within the folder");
  const std::size_t completed = Settings{}.completed(manifest.settings, "setting").values().size();
  require(completed == manifest.settings.size(), "each setting has a name of its own and a default");
  return true;
}

bool fuzz_ignore_file(std::string_view text) {
  const folder::Exclusions exclusions{named_file(folder::ignore_file_name, text).parent_path()};
  require(!exclusions.covers(folder::manifest_name), "solver.ini is always a part of the solver");
  return exclusions.covers("out/best.txt");
}

const Registration manifest_target{"solver-ini", fuzz_manifest};
const Registration ignore_file_target{"solver-ignore", fuzz_ignore_file};
const Registration script_target{"script", fuzz_script};
const Registration run_path_target{
    "run-path", [](std::string_view bytes) { return !sandbox::run_path_of(named_file("program", bytes)).empty(); }};
const Registration fat_binary_target{"fat-binary",
                                     [](std::string_view bytes) { return sandbox::needs_jit(bytes, 90); }};

}  // namespace
}  // namespace seedjudge::fuzz
