#include "contest/server/serve.hpp"

#include <fcntl.h>

#include <algorithm>

#include "common/files/descriptor.hpp"
#include "common/text/format.hpp"
#include "contest/organiser/organiser.hpp"
#include "contest/server/log.hpp"
#include "contest/server/router.hpp"
#include "contest/server/verifier_pool.hpp"
#include "verifier/recount.hpp"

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

/// Tells the organiser at start-up if a recount would take too long, so that no entrant's solution is refused for it
/// later.
void require_affordable_recount(const Board& board) {
  if (!board.challenge->is_recounted()) return;
  ThreadPool one_thread{1};
  const AnyInstance instance = InstanceSource{board.instance(board.seed.value_or(Seed{}), 0)}.make({one_thread});
  try {
    resolve_recount(board.recount, *board.challenge, instance, 1,
                    "set recount = all with a verify_time to match, or recount = N to check a sample of N units");
  } catch (const InputError& error) {
    throw InputError{error, formatted("board {}: {}", board.name, error.what())};
  }
}

}  // namespace

unsigned usual_verifiers(unsigned threads) { return std::clamp(threads, 2U, 8U) + 1; }

void serve(const ServeJob& job, const std::function<void(const std::string& url, const ContestRules&)>& ready,
           const WaitForStop& wait_for_stop) {
  prepare_folder(job.folder);
  check_signing_key(job.folder);
  const Descriptor lock = lock_for_serving(job.folder);
  const ContestRules rules = with_own_inputs(checked_rules(job.folder), job.folder);
  std::ranges::for_each(rules.boards, require_affordable_recount);
  Store store{job.folder};
  ServerClock clock;
  Referee referee{rules, store, [&] { return clock.read(); }};
  std::map<std::string, Standings> standings;
  for (const Board& board : rules.boards) standings.try_emplace(board.name, board, store);
  VerifierPool verifiers{rules, store, job.verifier_command, job.verifiers};
  Router router{{referee, standings, [&] { verifiers.wake(); }}};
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
