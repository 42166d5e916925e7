#include "arena/doctor/doctor.hpp"

#include "cli/reports/output.hpp"

namespace seedjudge::cli {
namespace {

ExitStatus doctor(const Arguments& arguments) {
  arguments.refuse_operands();
  std::vector<Finding> findings;
  with_resources(arguments, std::nullopt, [&](const Resources& resources) { findings = examine_machine(resources); });
  print_report(arguments, std::nullopt, report_of(findings));
  return is_healthy(findings) ? ExitStatus::done : ExitStatus::machine_fault;
}

Command doctor_command() {
  return {.name = "doctor",
          .summary = "Say what this machine has and lacks, and check that its GPU gives right results",
          .usage = "[OPTION]...",
          .run = doctor,
          .plain_examples = {"", "--device gpu --json"}};
}

const CommandRegistration doctor_registration{140, doctor_command};

}  // namespace
}  // namespace seedjudge::cli
