#include "contest/server/serve.hpp"

#include <fcntl.h>

#include <algorithm>

#include "common/files/descriptor.hpp"
#include "common/text/format.hpp"
#include "contest/organiser/organiser.hpp"
#include "contest/server/log.hpp"
#include "contest/server/router.hpp"
#include "contest/server/rules_watcher.hpp"
#include "contest/server/verifier_pool.hpp"

namespace seedjudge::contest {
namespace {

/// A second server would delete the uploads that the first one has not recorded yet.
Descriptor lock_for_serving(const DataFolder& folder) {
  Descriptor lock{open(folder.uploads().c_str(), O_RDONLY | O_CLOEXEC)};
  if (!lock) throw_file_error("read", folder.uploads().native());
  if (!try_to_lock(lock))
    throw InputError{ErrorCode::in_use, formatted("another server is running on {}", folder.root.native())};
  return lock;
}

}  // namespace

unsigned usual_verifiers(unsigned threads) { return std::clamp(threads, 2U, 8U) + 1; }

void serve(const ServeJob& job, const std::function<void(const std::string& url, const ContestRules&)>& ready,
           const WaitForStop& wait_for_stop) {
  prepare_folder(job.folder);
  check_signing_key(job.folder);
  const Descriptor lock = lock_for_serving(job.folder);
  const ContestRules rules = with_own_inputs(checked_rules(job.folder), job.folder);
  Store store{job.folder};
  ServerClock clock;
  Referee referee{rules, store, [&] { return clock.read(); }};
  VerifierPool verifiers{[&]() -> const ContestRules& { return referee.rules(); }, store, job.verifier_command,
                         job.verifiers};
  Router router{{referee, [&] { verifiers.wake(); }, job.write_starter}};
  const RulesWatcher watcher{store, rules, [&](const ContestRules& changed) { router.adopt(referee.adopt(changed)); },
                             [&](const std::string& fault) { router.note_fault_of_rules(fault); }};
  const HttpServer server{job.endpoint, [&](const HttpRequest& request) { return router.answer(request); }};
  const auto expire = [&] {
    try {
      referee.expire();
    } catch (const MachineError& error) {
      log_line({{"error", error.what()}});
    }
  };
  expire();
  ready(server.url(), rules);

  while (!wait_for_stop(std::chrono::milliseconds{500})) expire();
}

}  // namespace seedjudge::contest
