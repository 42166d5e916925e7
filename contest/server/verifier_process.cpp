#include "contest/server/verifier_process.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <iostream>
#include <set>

#include "arena/challenge/open.hpp"
#include "arena/pipeline.hpp"
#include "common/text/format.hpp"
#include "contest/server/log.hpp"
#include "contest/wire.hpp"
#include "runs/run_plan.hpp"
#include "runs/store/format.hpp"

namespace seedjudge::contest {
namespace {

/// This character begins a reply that is an error message and not a record.
constexpr char complaint_mark = '!';

std::string order_for(const InstanceRequest& instance, const std::filesystem::path& solution, Recount recount) {
  Json order{{"challenge", instance.challenge.identity()},
             {"track", runs::text_of(instance.track)},
             {"nonce", instance.nonce.value_or(0)},
             {"inputs", Json::array()},
             {"solution", solution.string()}};
  if (const auto& folder = instance.challenge.info().folder) order["folder"] = folder->path.string();
  if (instance.seed) order["seed"] = instance.seed->hex();
  if (recount.scope == Recount::Scope::sample) order["recount"] = recount.number;
  for (const auto& input : instance.inputs) order["inputs"].push_back(input.string());
  return line_of(order);
}

runs::Record carry_out(const Json& order, ThreadPool& threads) {
  const auto nonce = static_cast<std::uint64_t>(integer_at(order, "nonce"));
  static std::set<std::string> opened;
  const std::string identity = text_at(order, "challenge");
  if (order.contains("folder") && !opened.contains(identity))
    opened.insert(open_challenge(text_at(order, "folder")).identity());
  InstanceRequest instance{identified_challenge(identity), Settings::parse(text_at(order, "track"))};
  const std::filesystem::path solution = text_at(order, "solution");
  if (order.contains("seed")) instance.seed = Seed::from_text(text_at(order, "seed")).with_nonce(nonce);
  for (const Json& input : order.at("inputs")) instance.inputs.emplace_back(input.get<std::string>());

  const Recount recount = order.contains("recount") ? Recount::sample_of(integer_at(order, "recount")) : Recount::all();
  runs::Record record = runs::record_of(
      verify(instance, solution, {.threads = threads, .device = Device::cpu, .recount = recount}), nonce, {});
  // The reason is published, so it must not show the server's paths.
  if (auto& rejection = record.judgement.verdict.rejection;
      rejection && rejection->message.starts_with(solution.native()))
    rejection->message.replace(0, solution.native().size(), "the solution");
  return record;
}

}  // namespace

void verify_for_server(ThreadPool& threads) {
  for (std::string line; std::getline(std::cin, line); std::cout.flush()) {
    try {
      std::cout << runs::line_json(runs::RecordLine{carry_out(parse_object(line), threads)});
    } catch (const std::exception& error) {
      // The cause is published, and what a challenge's own programs print may hold its secrets.
      const auto* ours = dynamic_cast<const Error*>(&error);
      const bool is_private = ours != nullptr && ours->code == ErrorCode::challenge_failed;
      if (is_private) log_line({{"error", error.what()}});
      std::cout << complaint_mark
                << line_of({{"error", is_private ? "the challenge's own program failed; the server's log says why"
                                                 : error.what()}});
    }
  }
}

void VerifierProcess::start_process() {
  Ends ends = make_socket_pair();
  channel_ = std::move(ends.reading);
  const int theirs = ends.writing.number();
  process_.emplace(Launch{.arguments = command_, .descriptors = {theirs, theirs, STDERR_FILENO}});
}

Exit VerifierProcess::end_process() {
  process_->kill();
  const Exit exit = process_->wait();
  process_.reset();
  return exit;
}

std::variant<runs::Record, std::string> VerifierProcess::verify(const InstanceRequest& instance,
                                                                const std::filesystem::path& solution,
                                                                Seconds time_limit, const std::stop_token& stop,
                                                                Recount recount) {
  constexpr int poll_milliseconds = 50;
  if (!process_) start_process();
  const std::string order = order_for(instance, solution, recount);
  // A failure to send is ignored, because the read below detects a dead process.
  send(channel_.number(), order.data(), order.size(), MSG_NOSIGNAL);

  std::string reply;
  for (const Stopwatch stopwatch; !reply.ends_with('\n');) {
    if (stop.stop_requested() || stopwatch.elapsed() > time_limit) {
      end_process();
      return "it ran past the board's time limit";
    }
    if (pollfd waiting{channel_.number(), POLLIN, 0}; poll(&waiting, 1, poll_milliseconds) <= 0) continue;
    std::array<char, 4096> piece;
    const ssize_t count = read(channel_.number(), piece.data(), piece.size());
    if (count <= 0) {
      const Exit exit = end_process();
      return exit.signal != 0 ? formatted("it was ended by signal {}", exit.signal)
                              : formatted("it ended with status {}", exit.status);
    }
    reply.append(piece.data(), count);
  }
  if (reply.front() == complaint_mark) return text_at(parse_object(reply.substr(1)), "error");
  return std::get<runs::RecordLine>(runs::parse_line(reply)).record;
}

}  // namespace seedjudge::contest
