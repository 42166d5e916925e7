#include "runs/identity/solver_files.hpp"

#include <algorithm>
#include <set>

#include "arena/sandbox/needs/imports.hpp"
#include "arena/sandbox/needs/needs.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"
#include "runs/identity/version.hpp"
#include "runs/store/writer.hpp"

namespace seedjudge::runs {
namespace {

void add_fingerprint(Settings& fingerprints, std::string_view name, const std::vector<Digest>& hashes) {
  constexpr std::size_t digits = 16;
  if (hashes.empty()) return;
  Sha256 all;
  for (const Digest& hash : hashes) all.add_array(hash.bytes);
  fingerprints.add(name, all.finish().hex().substr(0, digits));
}

/// For files whose paths, and so whose order, may differ between machines.
std::vector<Digest> sorted(std::vector<Digest> hashes) {
  std::ranges::sort(hashes, {}, &Digest::bytes);
  return hashes;
}

/// The system's packages count as part of the machine, so they are not part of a solver's fingerprint.
bool is_of_the_system(const std::filesystem::path& path) {
  std::error_code missing;
  const std::filesystem::path real = std::filesystem::canonical(path, missing);
  return missing || (sandbox::is_within(real, "/usr") && !sandbox::is_within(real, "/usr/local") &&
                     !sandbox::is_within(real, std::filesystem::current_path()));
}

/// The programs that these scripts name, directly or indirectly. They matter only without a sandbox, which would hide
/// them.
std::set<std::filesystem::path> programs_called_by(std::vector<std::filesystem::path> scripts) {
  constexpr std::uintmax_t longest_script = 1 << 20;
  std::set<std::filesystem::path> called;
  while (!scripts.empty()) {
    const std::filesystem::path script = std::move(scripts.back());
    scripts.pop_back();
    if (file_size(script) > longest_script) continue;
    const std::string text = sandbox::start_of(script, longest_script);
    if (text.find('\0') != std::string::npos) continue;
    const auto add_programs_named = [&](const std::string& name) {
      for (const std::filesystem::path& program : sandbox::own_files_of(formatted("\"{}\"", name), false))
        if (called.insert(program).second) scripts.push_back(program);
    };
    // A name without a folder may be that of a program on the search path.
    for (const std::string& name : sandbox::imports_of(script, text).files)
      if (name.find_first_of("/\"") == std::string::npos) add_programs_named(name);
    const std::vector<std::string> words = pieces_of(text, " \t\r\n\"'`,;:()[]{}<>=|&$\\");
    for (const std::string& word : std::set(words.begin(), words.end())) {
      // The part before the first slash may be a variable that holds the working folder or the script's folder, so try
      // the rest against both.
      const std::filesystem::path whole = word;
      const std::filesystem::path tail = word.substr(word.find('/') + 1);
      for (const auto& file : {whole, tail, script.parent_path() / whole, script.parent_path() / tail})
        if (std::error_code missing; is_regular_file(file, missing)) add_programs_named(absolute(file));
    }
  }
  return called;
}

}  // namespace

SolverFingerprint::SolverFingerprint(const SolverRequest& solver) {
  const std::vector<std::filesystem::path>& hidden = solver.isolation.hidden;
  if (solver.folder) {
    std::vector<Digest> shared;
    shared.reserve(solver.isolation.shared.size());
    for (const std::filesystem::path& path : solver.isolation.shared)
      shared.push_back(watched_.emplace_back(path, hidden).digest());
    add_fingerprint(fingerprints_, "shared", shared);
  }
  if (!solver.command) return;
  std::vector<std::filesystem::path> covered;

  // Without a sandbox, a file of data may be one that the solver writes, so it is not watched.
  std::vector<Digest> own;
  for (const std::filesystem::path& path : sandbox::own_files_of(*solver.command, solver.isolation.sandboxed)) {
    watched_.emplace_back(path, hidden);
    own.push_back(describe_file(path).hash);
    covered.push_back(path);
  }
  add_fingerprint(fingerprints_, "program", sorted(own));
  std::set<std::filesystem::path> needs = sandbox::needs_of(*solver.command);
  if (!solver.isolation.sandboxed) needs.merge(programs_called_by(covered));

  std::vector<std::filesystem::path> given = solver.isolation.shared;
  for (const std::string& folder : pieces_of(environment_variable("PYTHONPATH"), ":"))
    if (!is_of_the_system(folder)) given.emplace_back(folder);
  std::vector<Digest> shared;
  for (const std::filesystem::path& path : given) {
    shared.push_back(watched_.emplace_back(path, hidden).digest());
    covered.push_back(std::filesystem::weakly_canonical(std::filesystem::absolute(path)));
  }
  add_fingerprint(fingerprints_, "shared", shared);

  // An installation is hashed only once, because it has too many files to check after each instance.
  std::vector<Digest> installed;
  for (const std::filesystem::path& path : needs) {
    if (is_of_the_system(path)) continue;
    const std::filesystem::path real = std::filesystem::canonical(path);
    if (std::ranges::any_of(covered, [&](const auto& other) { return sandbox::is_within(real, other); })) continue;
    installed.push_back(FileTree{real, hidden}.digest());
    covered.push_back(real);
  }
  add_fingerprint(fingerprints_, "installed", sorted(installed));
}

void SolverFingerprint::require_unchanged() const {
  for (const FileTree& tree : watched_)
    if (const auto file = tree.changed_file())
      throw InputError{ErrorCode::file_changed, formatted("{} changed while the solver ran; restore it and run the "
                                                          "command again to resume, or choose another folder",
                                                          file->native())};
}

Settings external_settings(const SolverRequest& solver, const SolverFingerprint& files) {
  Settings settings = files.fingerprints();
  if (solver.binary_files) settings.add("binary=yes");
  if (solver.limits.processes != Limits{}.processes)
    settings.add(formatted("process_limit={}", solver.limits.processes));
  if (solver.limits.output != Limits{}.output) settings.add(formatted("output_limit={}", solver.limits.output));
  return settings;
}

Settings folder_settings(const Plan& plan, const SolverFingerprint& files) {
  Settings settings = plan.runner().settings();
  // The "--" prefix avoids collisions, as no setting that a folder declares can start with a dash.
  const Settings options = external_settings(plan.request().solver, files);
  for (const auto& [key, value] : options.values()) settings.add("--" + key, value);
  return settings;
}

std::string solver_version(const Plan& plan, const SolverFingerprint& files) {
  const SolverRequest& solver = plan.request().solver;
  Settings traits;
  if (solver.command || solver.folder) {
    const Settings settings = external_settings(solver, files);
    for (const auto& [key, value] : settings.values())
      if (key != "program") traits.add(key, value);
  } else {
    const SolverInfo& info = plan.runner().info();
    for (const std::filesystem::path& file : files_named_in(plan.runner().settings(), info.settings))
      traits.add(formatted("file_{}", traits.values().size()), describe_file(file).hash.hex());
    if (!is_frozen(info.name)) traits.add("build", std::get<std::string>(build_fact().value));
  }
  if (solver.limits.memory) traits.add(formatted("memory_limit={}", *solver.limits.memory));
  return text_of(traits);
}

}  // namespace seedjudge::runs
