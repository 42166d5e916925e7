#include "contest/worker/worker.hpp"

#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <condition_variable>
#include <set>
#include <thread>

#include "arena/folder/cache.hpp"
#include "arena/sandbox/sandbox.hpp"
#include "arena/sandbox/view.hpp"
#include "common/files/input_file.hpp"
#include "common/files/temporary_folder.hpp"
#include "common/report/figures.hpp"
#include "common/system/subprocess.hpp"
#include "common/text/format.hpp"
#include "common/text/user_text.hpp"
#include "contest/client/client.hpp"
#include "contest/refusal.hpp"
#include "contest/worker/judging.hpp"
#include "contest/worker/machine.hpp"

namespace seedjudge::contest {
namespace {

namespace fs = std::filesystem;

/// The longest that a job's process can take without being stuck, as in a verifier that never ends.
Seconds longest_job(const JobOrder& order) {
  constexpr std::chrono::minutes time_to_load{3};
  const std::int64_t instances = order.terms.shown.size() + order.terms.hidden.cases() * order.nonces;
  return order.terms.build_time + instances * Seconds{time_to_load + 2 * order.terms.time_limit + order.verify_time};
}

std::string host_name() {
  std::array<char, HOST_NAME_MAX + 1> name{};
  gethostname(name.data(), HOST_NAME_MAX);
  return name.data();
}

class Worker {
 public:
  Worker(const WorkerJob& job, const Resources& resources)
      : job_{job},
        client_{job.server, resources.progress},
        machine_{survey_machine(resources.device, resources.threads.size())},
        offer_{Seed::from_entropy().hex(), host_name(), lower_case(job.machine), machine_.hardware,
               machine_.gpu.has_value()},
        isolation_{job.isolation} {
    for (const AnyChallenge* challenge : job.challenges) {
      offer_.generators.push_back(Terms{challenge->identity(), challenge->info().generator_version}.generator());
      if (const auto& folder = challenge->info().folder) isolation_.hidden.push_back(folder->path);
    }
    for (const auto& paths : {copies_of_seedjudge(), machine_.other_gpus, std::vector{scratch_.path()}})
      isolation_.hidden.insert(isolation_.hidden.end(), paths.begin(), paths.end());
  }

  std::int64_t run() {
    job_.say("working on " + machine_.hardware);
    for (Json offer = offer_json(offer_);;) {
      offer["waits"] = !job_.until_idle;
      const Json reply = client_.send(Client::Method::post, "/worker/jobs", offer);
      for (const Json& sentence : list_at(reply, "passed_over"))
        if (said_.insert(sentence).second) job_.say(printable(sentence.get<std::string>()));
      if (reply.contains("job"))
        take(order_in(reply["job"]));
      else if (job_.until_idle && integer_at(reply, "unfinished") == 0)
        return judged_;
    }
  }

 private:
  [[nodiscard]] std::string path_of(const JobOrder& order, std::string_view action) const {
    return formatted("/worker/jobs/{}/{}?worker={}", order.id, action, offer_.id);
  }

  void take(const JobOrder& order) {
    const Stopwatch stopwatch;
    const TemporaryFolder folder{scratch_.path()};
    const std::string name = formatted("job {} (attempt {} on {})", order.id, order.attempt, printable(order.board));
    try {
      std::jthread keeper = keep_lease(order);
      if (const auto fault = judge(order, {folder.path()})) {
        keeper.request_stop();
        return give_back(order, name, *fault);
      }
      send_report(order, {folder.path()});
    } catch (const Refusal& refusal) {
      if (refusal.code != ErrorCode::late) throw;
      return job_.say(formatted("{} is no longer ours", name));
    }
    ++judged_;
    pause_after_fault_ = shortest_pause_after_fault;
    job_.say(formatted("{} took {}", name, pages::duration_figure(stopwatch.elapsed().count())));
  }

  /// A worker that is broken would otherwise use up the tries of every job, before sound ones get to them.
  void give_back(const JobOrder& order, const std::string& name, const std::string& fault) {
    constexpr Seconds longest_pause{10};
    job_.say(formatted("{} failed: {}", name, printable(fault, "\n")));
    std::string line = pages::shortened(fault, 1000);
    std::ranges::replace(line, '\n', ' ');
    client_.send(Client::Method::post, path_of(order, "fault"), {{"cause", line}});
    std::this_thread::sleep_for(pause_after_fault_);
    pause_after_fault_ = std::min(2 * pause_after_fault_, longest_pause);
  }

  /// Renews the lease until the thread is destroyed. It has a connection of its own, as a transfer may outlast a lease.
  std::jthread keep_lease(const JobOrder& order) {
    is_lost_ = false;
    return std::jthread{[this, path = "/api/v1" + path_of(order, "lease")](const std::stop_token& stop) {
      constexpr Seconds pause = Seconds{lease_time} / 5;
      std::mutex mutex;
      std::unique_lock lock{mutex};
      std::condition_variable_any sleeper;
      try {
        for (Transport transport{job_.server};
             !sleeper.wait_for(lock, stop, pause, [&] { return stop.stop_requested(); });)
          if (transport.send({.method = "POST", .path = path, .json = "{}"}).status ==
              static_cast<long>(HttpStatus::gone))
            is_lost_ = true;
      } catch (const Error&) {
        return;  // The worker's own next call meets the same fault, and reports it.
      }
    }};
  }

  void fetch(const JobOrder& order, const JobFolder& folder) {
    if (order.solver.built_in.empty())
      client_.download(formatted("/attempts/{}/source", order.attempt), folder.source());
    for (const InstanceSet* set : {&order.terms.shown, &order.terms.hidden})
      for (const std::vector<Input>& inputs : set->files)
        for (const Input& input : inputs)
          client_.fetch_input("/worker/inputs/" + input.hash.hex(), input.hash, folder.file_of(input));
  }

  /// Returns why there is no report, if there is none.
  std::optional<std::string> judge(const JobOrder& order, const JobFolder& folder) {
    constexpr std::chrono::milliseconds pause{20};
    fetch(order, folder);
    write_order(folder, order, isolation_);
    const bool uses_gpu = order.solver.device == Device::gpu && machine_.gpu;
    const MachineTurn turn{uses_gpu ? machine_.gpu : std::nullopt, !uses_gpu && order.terms.ranking == Ranking::time,
                           [&] { std::this_thread::sleep_for(pause); }};

    Ends output = make_pipe();
    Launch launch{.arguments = job_.judge_command,
                  .descriptors = {Launch::nothing, Launch::nothing, output.writing.number()}};
    launch.arguments.insert(launch.arguments.end(), {folder.root, "--device", uses_gpu ? "gpu" : "cpu"});
    // The entrants' builds have a cache of their own, so none was ever made in sight of what is hidden here.
    launch.environment["XDG_CACHE_HOME"] = folder::cache_folder().parent_path() / "worker";
    if (!machine_.other_gpus.empty()) launch.environment["CUDA_VISIBLE_DEVICES"] = *machine_.gpu;
    Subprocess process{launch};
    output.writing = {};

    std::string complaint;
    for (const Stopwatch stopwatch;;) {
      if (is_lost_) throw Refusal{HttpStatus::gone, ErrorCode::late, "the lease has ended"};
      if (stopwatch.elapsed() > longest_job(order)) return "it ran past all the board's time limits";
      if (pollfd waiting{output.reading.number(), POLLIN, 0}; poll(&waiting, 1, 10 * pause.count()) <= 0) continue;
      std::array<char, 4096> piece;
      const ssize_t count = read(output.reading.number(), piece.data(), piece.size());
      if (count <= 0) break;
      complaint.append(piece.data(), count);
    }
    const Exit exit = process.wait();
    if (exit.status == 0) return std::nullopt;
    return exit.signal != 0 ? formatted("its process was ended by signal {}", exit.signal)
                            : std::string{trim(complaint)};
  }

  /// The server takes the report once it has the solutions that the report names.
  void send_report(const JobOrder& order, const JobFolder& folder) {
    for (;;) {
      const Json reply = client_.upload(Client::Method::put, path_of(order, "report"), folder.report());
      if (list_at(reply, "wanted").empty()) return;
      for (const Json& wanted : reply["wanted"]) {
        const Digest hash = digest_in("a wanted solution", wanted.get<std::string>());
        client_.upload(Client::Method::put, "/worker/solutions/" + hash.hex(), folder.solution(hash));
      }
    }
  }

  static constexpr Seconds shortest_pause_after_fault{0.5};

  const WorkerJob& job_;
  Client client_;
  const WorkerMachine machine_;
  WorkerOffer offer_;
  Isolation isolation_;
  const SelfCleaningFolder scratch_{fs::canonical(fs::temp_directory_path())};
  std::set<std::string> said_;
  std::atomic<bool> is_lost_ = false;  ///< The server has given the present job to another worker, or dropped it.
  Seconds pause_after_fault_ = shortest_pause_after_fault;
  std::int64_t judged_ = 0;
};

}  // namespace

std::int64_t work(const WorkerJob& job, const Resources& resources) {
  if (const auto& obstacle = sandbox::obstacle())
    throw MachineError{
        ErrorCode::no_sandbox,
        formatted("a worker runs strangers' code, and needs a sandbox for it: {}; 'seedjudge doctor' has the remedy",
                  obstacle->cause)};
  std::ranges::for_each(job.isolation.shared, sandbox::require_shareable);
  remove_abandoned_folders(fs::temp_directory_path());
  return Worker{job, resources}.run();
}

}  // namespace seedjudge::contest
