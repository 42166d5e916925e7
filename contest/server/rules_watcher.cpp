#include "contest/server/rules_watcher.hpp"

#include <sys/stat.h>

#include <condition_variable>

#include "common/text/format.hpp"
#include "contest/organiser/organiser.hpp"
#include "contest/server/log.hpp"

namespace seedjudge::contest {
namespace {

void add_version_of(const std::filesystem::path& path, std::string& stamp) {
  struct stat status {};
  stat(path.c_str(), &status);
  stamp += formatted("{} {} {}.{};", status.st_ino, status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

}  // namespace

RulesWatcher::RulesWatcher(Store& store, const ContestRules& present, std::function<void(const ContestRules&)> adopt,
                           std::function<void(const std::string&)> refuse)
    : store_{store},
      adopt_{std::move(adopt)},
      refuse_{std::move(refuse)},
      files_{present.named_files},
      thread_{[this, first = stamp()](const std::stop_token& stop) { watch(first, stop); }} {}

std::string RulesWatcher::stamp() const {
  // A folder may hold a whole Python installation, which is not looked through several times a second.
  constexpr int most_files_each = 1000;
  std::string stamp;
  add_version_of(store_.folder().rules(), stamp);
  for (const std::filesystem::path& path : files_) {
    add_version_of(path, stamp);
    std::error_code none;
    std::filesystem::recursive_directory_iterator entry{path, none};
    for (int seen = 0; entry != end(entry) && seen < most_files_each; ++seen, entry.increment(none))
      add_version_of(*entry, stamp);
  }
  const auto rounds = [](Database& database) {
    return database.number("SELECT count(*) FROM rounds WHERE NOT is_final");
  };
  return formatted("{}{}", stamp, store_.read(rounds).value_or(0));
}

bool RulesWatcher::reload() try {
  const ContestRules rules = with_own_inputs(checked_rules(store_.folder()), store_.folder());
  adopt_(rules);
  files_ = rules.named_files;
  log_line({{"rules", "read again"}});
  return true;
} catch (const std::exception& error) {
  refuse_(error.what());
  return false;
}

void RulesWatcher::watch(std::string adopted, const std::stop_token& stop) {
  constexpr Seconds usual_pause{0.2};
  constexpr int pause_per_failed_work = 10;
  std::mutex mutex;
  std::unique_lock lock{mutex};
  std::condition_variable_any sleeper;

  std::string previous;
  for (Seconds pause = usual_pause; !sleeper.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); });) try {
      pause = usual_pause;
      const std::string present = stamp();

      // A file that is still being written might read as valid, so it must have stayed the same for a moment.
      if (std::exchange(previous, present) != present || present == adopted) continue;
      // Rules that fail are tried again, as what they lack may be a file that is not watched yet.
      const Stopwatch work;
      adopted = reload() ? present : "";
      if (adopted.empty()) pause += pause_per_failed_work * work.elapsed();
    } catch (const MachineError& error) {
      log_line({{"error", error.what()}});
    }
}

}  // namespace seedjudge::contest
