#include "contest/server/serve.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <csignal>

#include "cli/options/contest_options.hpp"
#include "cli/options/shared_options.hpp"
#include "cli/reports/output.hpp"
#include "cli/scaffold/scaffold.hpp"
#include "common/text/format.hpp"
#include "contest/http/acceptor.hpp"
#include "contest/organiser/check.hpp"

namespace seedjudge::cli {
namespace {

/// Blocks SIGINT and SIGTERM, so that only the returned function receives them. Call it before any thread starts,
/// because threads inherit the signal mask.
contest::WaitForStop catch_stop_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGINT, SIGTERM}) sigaddset(&signals, signal);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  return [signals](std::chrono::nanoseconds longest) {
    const timespec timeout{.tv_sec = longest.count() / std::nano::den, .tv_nsec = longest.count() % std::nano::den};
    return sigtimedwait(&signals, nullptr, &timeout) >= 0;
  };
}

void raise_open_file_limit(rlim_t wanted) {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = std::clamp(wanted, files.rlim_cur, files.rlim_max);
  setrlimit(RLIMIT_NOFILE, &files);
}

void write_starter(const AnyChallenge& challenge, Device device, const std::filesystem::path& folder) {
  const bool has_kernels = device == Device::gpu && !challenge.info().folder;
  scaffold_solver(challenge, "library", has_kernels ? "cuda" : "c", folder);
}

ExitStatus serve(const Arguments& arguments) {
  constexpr unsigned highest_port = 65535;
  constexpr unsigned most_verifiers = 64;
  if (!arguments.operands().empty())
    throw InputError{ErrorCode::unexpected_argument,
                     formatted("unexpected {}; the folder follows --data", quote(arguments.operands().front()))};
  const unsigned threads = threads_of(arguments);
  const contest::Endpoint usual;
  const contest::ServeJob job{
      .folder = data_folder_of(arguments),
      .endpoint =
          contest::Endpoint{.host = arguments.value("host").value_or(usual.host),
                            .port = static_cast<int>(count_of(arguments, "port", 0, highest_port).value_or(usual.port)),
                            .tls_certificate = arguments.value("tls-certificate").value_or(""),
                            .tls_key = arguments.value("tls-key").value_or("")},
      .verifier_command = {"/proc/self/exe", "contest", "verifier", "--threads", formatted("{}", threads)},
      .verifiers = count_of(arguments, "verifiers", 1, most_verifiers).value_or(contest::usual_verifiers(threads)),
      .write_starter = write_starter};

  const auto announce = [&](const std::string& url, const contest::ContestRules& rules) {
    if (url.starts_with("http:") && job.endpoint.host != usual.host)
      print_warning("without --tls-certificate, tokens cross the network as they are");
    const std::string folder = job.folder.root;
    const std::string advice = contest::how_to_start_a_worker(rules, job.folder, url);
    print_report(arguments, std::nullopt,
                 report::plain(formatted("Serving {}{} at {}\nThe rules are in {}\nAdd an entrant with: seedjudge "
                                         "contest token NAME --data {}\n{}",
                                         rules.boards.size(), rules.boards.size() == 1 ? " board" : " boards", url,
                                         job.folder.rules().native(), folder, advice),
                               {{"url", url}, {"data", folder}}));
  };
  raise_open_file_limit(contest::descriptors_for(contest::max_connections));
  contest::serve(job, announce, catch_stop_signals());
  return ExitStatus::done;
}

Command serve_command() {
  return {
      .name = "serve",
      .summary = "Host a contest: submissions, verification and leaderboards",
      .usage = "--data DIR [OPTION]...",
      .options = {data_option(),
                  {"port", "N", "by default 8080; 0 takes any that is free"},
                  {"host", "ADDRESS", "where to listen; by default 127.0.0.1, which only this machine reaches"},
                  {"tls-certificate", "FILE", "serve HTTPS with this PEM certificate chain"},
                  {"tls-key", "FILE", "its PEM private key"},
                  {"verifiers", "N", "solutions to verify at once; by default one more than the threads, from 3 to 9"}},
      .run = serve,
      .plain_examples = {"--data contest",
                         "--data contest --host 0.0.0.0 --port 8443 --tls-certificate cert.pem --tls-key key.pem"}};
}

const CommandRegistration serve_registration{120, serve_command};

}  // namespace
}  // namespace seedjudge::cli
