#include "contest/server/serve.hpp"

#include "cli/options/contest_options.hpp"
#include "cli/options/shared_options.hpp"
#include "cli/reports/output.hpp"
#include "common/text/format.hpp"

namespace seedjudge::cli {
namespace {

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
      .verifiers = count_of(arguments, "verifiers", 1, most_verifiers).value_or(contest::usual_verifiers(threads))};

  contest::serve(job, [&](const std::string& url, const contest::Rules& rules) {
    if (url.starts_with("http:") && job.endpoint.host != usual.host)
      print_warning("without --tls-certificate, tokens cross the network as they are");
    const std::string folder = job.folder.root;
    print_report(arguments, std::nullopt,
                 report::plain(formatted("Serving {}{} at {}\nThe rules are in {}\nAdd an entrant with: seedjudge "
                                         "contest token NAME --data {}\n",
                                         rules.boards.size(), rules.boards.size() == 1 ? " board" : " boards", url,
                                         job.folder.rules().native(), folder),
                               {{"url", url}, {"data", folder}}));
  });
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
