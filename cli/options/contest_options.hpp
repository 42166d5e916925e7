#pragma once

#include "cli/options/command.hpp"
#include "contest/client/submit.hpp"
#include "contest/store/store.hpp"

// The options of the commands that host a contest, and of those that reach one.
namespace seedjudge::cli {

Option data_option();
contest::DataFolder data_folder_of(const Arguments& arguments);

/// `usual_patience` is for the help.
std::vector<Option> server_options(const std::string& usual_patience);
/// It takes the token out of the environment, so that no solver inherits it.
contest::ServerAccess server_access_of(const Arguments& arguments, Seconds usual_patience);

}  // namespace seedjudge::cli
