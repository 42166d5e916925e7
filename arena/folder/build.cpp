#include "arena/folder/build.hpp"

#include "arena/resident/embedded.hpp"
#include "arena/sandbox/enclosure.hpp"
#include "arena/sandbox/needs/needs.hpp"
#include "arena/sandbox/toolchains.hpp"
#include "common/error.hpp"
#include "common/files/temporary_folder.hpp"
#include "common/output_file.hpp"
#include "common/system/machine.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::folder {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_bytes_kept = 1 << 20;

/// Adds the sizes and times of a file, or of all the files in a folder.
void add_versions(Sha256& hash, const fs::path& path) {
  std::error_code ignored;
  std::set<fs::path> files{path};
  for (fs::recursive_directory_iterator entry{path, fs::directory_options::skip_permission_denied, ignored};
       entry != fs::end(entry); entry.increment(ignored))
    files.insert(*entry);
  for (const fs::path& file : files)
    if (is_regular_file(file, ignored))
      hash.add_text(fs::canonical(file, ignored).native())
          .add_number(file_size(file, ignored))
          .add_number(last_write_time(file, ignored).time_since_epoch().count());
}

/// The driver's description of each GPU begins with its model. Asking CUDA would start the GPU.
std::set<std::string> gpu_models() {
  constexpr std::size_t enough_bytes = 200;
  std::set<std::string> models;
  std::error_code none;
  for (const fs::path& gpu : fs::directory_iterator{"/proc/driver/nvidia/gpus", none}) {
    const std::string text = sandbox::start_of(gpu / "information", enough_bytes);
    models.insert(text.substr(0, text.find('\n')));
  }
  return models;
}

/// A compiler's first error is the one to mend, and a build tool's verdict comes last.
std::string both_ends_of(std::string_view text) {
  constexpr std::size_t first_bytes = 6000;
  constexpr std::size_t last_bytes = 2000;
  if (text.size() <= first_bytes + last_bytes) return std::string{text};
  return formatted("{}\n[...]\n{}", text.substr(0, first_bytes), text.substr(text.size() - last_bytes));
}

std::string complaint_about(const sandbox::Ending& ending, Seconds time_limit) {
  switch (ending.outcome) {
    case Outcome::crashed:
      return formatted("ended with exit status {}", ending.status);
    case Outcome::timed_out:
      return formatted("passed the limit of {} seconds", time_limit.count());
    default:
      return "was stopped, as " + ending.failure;
  }
}

}  // namespace

Digest build_circumstances(const SolverManifest& manifest, const Isolation& isolation) {
  Sha256 hash;
  hash.add_text(resident::header_text).add_text(model_of(Device::cpu));
  if (manifest.device == Device::gpu) {
    hash.add_number(has_visible_gpu());
    for (const std::string& model : gpu_models()) hash.add_text(model);
  }
  for (const fs::path& file : sandbox::toolchain_marks()) add_versions(hash, file);
  for (const fs::path& path : isolation.shared) add_versions(hash, path);
  return hash.finish();
}

std::string build(const Source& source, const SolverManifest& manifest, const Isolation& isolation,
                  const fs::path& target, const BuildLimits& limits) {
  const TemporaryFolder include{target.parent_path()};
  write_file(include.path() / "seedjudge.h", resident::header_text);
  // A sandbox builds in its own memory, which bounds what the build can write.
  const fs::path folder = isolation.sandboxed ? sandbox::solver_folder : target;
  sandbox::Task task{.command = "exec 2>&1; " + manifest.build.value(),
                     .variables = {{"CPATH", isolation.sandboxed ? sandbox::input_folder : include.path()}},
                     .folder = isolation.sandboxed ? source.root() : target,
                     .builds_folder = true,
                     .inputs = {include.path() / "seedjudge.h"},
                     .with_gpu = manifest.device == Device::gpu,
                     .tail_bytes = most_bytes_kept,
                     .limits = {.memory = limits.memory},
                     .isolation = isolation};
  task.isolation.under.reset();  // A debugger is for the solver, and not for its compiler.
  sandbox::Enclosure enclosure{task, isolation.sandboxed && sandbox::has_own_proc()};
  const Descriptor inside = enclosure.open_inside(folder);
  const fs::path copy_inside = formatted("/proc/self/fd/{}", inside.number());
  source.copy_to(copy_inside);

  const Stopwatch clock;
  enclosure.process().release();
  while (!enclosure.listen(limits.time - clock.elapsed()))
    if (clock.elapsed() >= limits.time) enclosure.stop(Outcome::timed_out);
  const sandbox::Ending ending = enclosure.finish();
  std::string log = printable(both_ends_of(trim(ending.stderr_tail + ending.stdout_tail)), "\n\t");
  const auto refuse = [&](std::string_view complaint) {
    throw InputError{ErrorCode::build_failed, formatted("the build of {} {}: {}\n{}", source.root().native(), complaint,
                                                        printable(*manifest.build), log)};
  };
  if (ending.outcome != Outcome::answered) refuse(complaint_about(ending, limits.time));
  if (!isolation.sandboxed) return log;
  const std::vector<Entry> entries = list(copy_inside, "the build of " + source.root().native());
  // A file with holes takes no memory in the sandbox, but its copy would fill the disk.
  std::uint64_t bytes = 0;
  for (const Entry& entry : entries) bytes += entry.bytes;
  if (bytes > limits.result) refuse(formatted("left files past the limit of {} bytes", limits.result));
  for (const Entry& entry : entries) copy(entry, copy_inside, target);
  return log;
}

}  // namespace seedjudge::folder
