#include "cli/options/contest_options.hpp"

#include <cstdlib>

#include "cli/options/shared_options.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge::cli {

Option data_option() { return {"data", "DIR", "the folder with the contest's rules, database and solutions"}; }

contest::DataFolder data_folder_of(const Arguments& arguments) {
  const std::string folder = arguments.value("data").value_or("");
  if (folder.empty()) throw InputError{ErrorCode::missing_argument, "name the contest's folder with --data DIR"};
  return {folder};
}

/// There is no option for the token itself, as every user of the machine can read a command line.
std::vector<Option> server_options(const std::string& usual_patience) {
  return {{"server", "URL", "the contest; by default $SEEDJUDGE_SERVER"},
          {"token-file", "FILE", "holds your token; by default it is $SEEDJUDGE_TOKEN"},
          {"certificate", "FILE", "trust this PEM certificate, such as the server's own"},
          {"patience", "SECONDS", "how long the server may stay away; by default " + usual_patience}};
}

contest::ServerAccess server_access_of(const Arguments& arguments, Seconds usual_patience) {
  contest::ServerAccess server{
      .url = arguments.value("server").value_or(std::string{trim(environment_variable("SEEDJUDGE_SERVER"))}),
      .token = std::string{trim(environment_variable("SEEDJUDGE_TOKEN"))},
      .certificate = arguments.value("certificate"),
      .patience = seconds_of(arguments, "patience").value_or(usual_patience)};
  unsetenv("SEEDJUDGE_TOKEN");
  if (server.url.empty())
    throw InputError{ErrorCode::missing_argument, "name the contest with --server URL, or set SEEDJUDGE_SERVER"};
  if (const auto file = arguments.value("token-file")) server.token = contest::read_token(*file);
  if (server.token.empty())
    throw InputError{ErrorCode::no_token, "there is no token; set SEEDJUDGE_TOKEN, or give --token-file"};
  return server;
}

}  // namespace seedjudge::cli
