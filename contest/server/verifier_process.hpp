#pragma once

#include <stop_token>
#include <variant>

#include "arena/instance_source.hpp"
#include "common/system/subprocess.hpp"
#include "runs/store/record.hpp"

// Solutions are verified in processes of their own, so one that crashes, hangs or exhausts the verifier costs the
// server nothing.
namespace seedjudge::contest {

/// The main loop of a verifier process. It answers each line of standard input with one line on standard output.
void verify_for_server(ThreadPool& threads);

/// The server's handle on a verifier process, which it starts on demand.
class VerifierProcess {
 public:
  explicit VerifierProcess(std::vector<std::string> command) : command_{std::move(command)} {}

  /// The record, or why there is none. Throws MachineError if no process can be started.
  std::variant<runs::Record, std::string> verify(const InstanceRequest& instance, const std::filesystem::path& solution,
                                                 Seconds time_limit, const std::stop_token& stop, Recount recount = {});

 private:
  void start_process();
  Exit end_process();

  std::vector<std::string> command_;
  std::optional<Subprocess> process_;
  Descriptor channel_;
};

}  // namespace seedjudge::contest
