#include "arena/sandbox/view.hpp"

#include <glob.h>

#include <algorithm>
#include <map>

#include "arena/sandbox/needs/needs.hpp"
#include "arena/sandbox/toolchains.hpp"
#include "common/error.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::sandbox {

namespace fs = std::filesystem;

namespace {

std::vector<std::string> matches_of(const char* pattern) {
  glob_t found{};
  glob(pattern, GLOB_BRACE, nullptr, &found);
  std::vector<std::string> paths{found.gl_pathv, found.gl_pathv + found.gl_pathc};
  globfree(&found);
  return paths;
}

/// What is mounted where. A rule holds for all below its path, up to the next rule.
class View {
 public:
  enum class Rule { share, link, cover, hide };

  /// Follows symbolic links, and recreates each of them in the sandbox.
  void share(const fs::path& path) {
    std::error_code missing;
    if (!fs::exists(path, missing)) return;
    fs::path real;
    for (auto part = path.begin(); part != path.end(); ++part) {
      const fs::path& name = *part;
      const fs::path next = real / name;
      if (name == "..") {
        folders_.push_back(real);
        real = real.parent_path();
      } else if (name == "." || name.empty()) {
        continue;
      } else if (fs::is_symlink(next)) {
        rules_.try_emplace(next, Rule::link);
        if (std::next(part) == path.end()) share(real / fs::read_symlink(next));
        real = fs::canonical(next);
      } else {
        real = next;
      }
    }
    rules_.try_emplace(real, Rule::share);
  }

  /// Shows a folder as empty, except for what is shared below it.
  void cover(const fs::path& folder) { rules_.try_emplace(folder, Rule::cover); }

  void hide(const fs::path& path) {
    std::error_code missing;
    const fs::path real = fs::canonical(path, missing);
    if (missing) return;
    std::erase_if(rules_, [&](const auto& rule) { return is_within(rule.first, real); });
    rules_[real] = Rule::hide;
  }

  /// Whether nothing is shown at this path, above it or below it.
  [[nodiscard]] bool leaves_free(const fs::path& path) const {
    return std::ranges::none_of(rules_, [&](const auto& rule) {
      return rule.second != Rule::hide && (is_within(rule.first, path) || is_within(path, rule.first));
    });
  }

  [[nodiscard]] std::vector<std::string> options() const {
    std::vector<std::string> mounts;
    std::vector<std::string> seals;
    for (const fs::path& folder : folders_) mounts.insert(mounts.end(), {"--dir", folder});
    // A folder sorts before its contents, so it is mounted first.
    for (const auto& [path, rule] : rules_) {
      const bool is_wanted = rule == Rule::share || rule == Rule::link;
      if (is_wanted == shows(path)) continue;
      if (rule == Rule::link) {
        mounts.insert(mounts.end(), {"--symlink", fs::read_symlink(path), path});
      } else if (is_wanted || !fs::is_directory(path)) {
        mounts.insert(mounts.end(), {"--ro-bind", is_wanted ? path : "/dev/null", path});
      } else {
        mounts.insert(mounts.end(), {"--tmpfs", path});
        seals.insert(seals.end(), {"--remount-ro", path});
      }
    }
    mounts.insert(mounts.end(), seals.begin(), seals.end());
    return mounts;
  }

 private:
  /// Whether the rules above a path already show it.
  [[nodiscard]] bool shows(fs::path path) const {
    while (path.has_relative_path()) {
      path = path.parent_path();
      if (const auto rule = rules_.find(path); rule != rules_.end()) return rule->second == Rule::share;
    }
    return false;
  }

  std::map<fs::path, Rule> rules_;
  std::vector<fs::path> folders_;  ///< Folders that a shared path enters and leaves again by "..", so they must exist.
};

const View& system_view() {
  static const View system = [] {
    View view;
    for (const std::string& path :
         matches_of("/{usr,bin,sbin,lib,lib64,etc/{ld.so.cache,alternatives,R},sys/devices/system}"))
      view.share(path);
    return view;
  }();
  return system;
}

void share_java_settings(View& view) {
  for (const std::string& settings : matches_of("/etc/java*")) view.share(settings);
}

void share_needs_of_command(View& view, std::string_view command) {
  for (const fs::path& path : needs_of(command)) {
    view.share(path);
    // Each mount adds to the cost of every run, so Java's settings come only with Java.
    if (path.filename() == "java") share_java_settings(view);
  }
}

void share_toolchains(View& view, const fs::path& folder) {
  share_java_settings(view);
  for (const fs::path& path : toolchain_paths()) view.share(path);
  if (const auto environment = virtual_environment_in(folder))
    for (const fs::path& path : base_of_virtual_environment(folder / *environment)) view.share(path);
}

std::vector<std::string> folder_options(const Task& task, const View& view) {
  std::vector<std::string> options{"--chdir", solver_folder, "--dir", solver_folder};
  if (!task.builds_folder) options.insert(options.end(), {"--ro-bind", *task.folder, solver_folder});
  const fs::path& origin = task.isolation.folder_origin;
  const auto is_taken = [&](const fs::path& path) { return is_within(path, origin); };
  if (virtual_environment_in(*task.folder) && origin.is_absolute() && view.leaves_free(origin) &&
      !is_taken(environment_variable("HOME")) && !is_taken("/tmp") && !is_taken("/dev/shm") &&
      !is_within(origin, "/seedjudge"))
    options.insert(options.end(), {"--symlink", solver_folder, origin});
  return options;
}

}  // namespace

void require_shareable(const fs::path& path) {
  std::error_code missing;
  const fs::path real = fs::canonical(path, missing);
  if (missing)
    throw InputError{ErrorCode::file_not_found, formatted("cannot share {}: {}", path.native(), missing.message())};
  if (real == "/" || real == "/dev" || is_within(real, "/proc"))
    throw InputError{ErrorCode::bad_value, formatted("cannot share {}: it would show the judge itself", path.native())};
}

std::vector<std::string> view_options(const Task& task) {
  const Isolation& isolation = task.isolation;
  const fs::path here = fs::current_path();
  View view = system_view();
  for (const fs::path& path : isolation.shared) {
    require_shareable(path);
    view.share(here / path);
  }
  // A project may lie among the system's files, as in /usr/src/app.
  const bool is_shared =
      std::ranges::any_of(isolation.shared, [&](const fs::path& path) { return is_within(here, fs::canonical(path)); });
  if (!is_shared && is_within(here.parent_path(), "/usr") && here != "/usr/bin" && !is_within(here, "/usr/lib"))
    view.cover(here);
  if (task.with_gpu) view.share("/sys");
  if (task.folder)
    share_toolchains(view, *task.folder);
  else
    share_needs_of_command(view, task.command);
  for (const fs::path& path : isolation.hidden) view.hide(path);

  std::vector<std::string> options{"--dir", "/tmp", "--dir", "/dev/shm"};
  const auto add = [&](const std::vector<std::string>& more) {
    options.insert(options.end(), more.begin(), more.end());
  };
  add(task.folder ? folder_options(task, view) : std::vector<std::string>{"--dir", here, "--chdir", here});
  add(view.options());
  add({"--symlink", "/proc/self/fd", "/dev/fd", "--symlink", "fd/0", "/dev/stdin"});
  add({"--symlink", "fd/1", "/dev/stdout", "--symlink", "fd/2", "/dev/stderr", "--symlink", "urandom", "/dev/random"});
  for (const std::string& device : matches_of("/dev/{null,zero,urandom}")) add({"--dev-bind", device, device});
  if (task.with_gpu)
    for (const std::string& device : matches_of("/dev/{nvidia[0-9]*,nvidiactl,nvidia-uvm*,nvidia-caps/*,dxg}"))
      if (std::ranges::count(isolation.hidden, fs::path{device}) == 0) add({"--dev-bind", device, device});
  return options;
}

}  // namespace seedjudge::sandbox
