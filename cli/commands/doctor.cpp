#include "arena/doctor/doctor.hpp"

#include <algorithm>

#include "arena/json.hpp"
#include "cli/reports/output.hpp"
#include "cli/reports/table.hpp"
#include "common/text/format.hpp"

namespace seedjudge::cli {
namespace {

ExitStatus doctor(const Arguments& arguments) {
  arguments.refuse_operands();
  std::vector<Finding> findings;
  with_resources(arguments, std::nullopt, [&](const Resources& resources) { findings = examine_machine(resources); });

  constexpr std::size_t state_width = name_of(Health::lacking).size() + 2;
  Table table;
  std::vector<Facts> rows;
  for (const auto& [topic, health, detail, advice] : findings) {
    const std::string state{name_of(health)};
    table.add(formatted("{}{}{}", state, std::string(state_width - state.size(), ' '), topic), detail);
    rows.push_back({{"topic", topic}, {"state", state}, {"detail", detail}});
    if (advice.empty()) continue;
    table.add("", advice);
    rows.back().push_back({"advice", advice});
  }
  const bool healthy = std::ranges::count(findings, Health::failed, &Finding::health) == 0;
  print_report(arguments, std::nullopt, table.text(),
               facts_json({{"healthy", healthy}}, std::array{FactRows{"findings", rows}}));
  return healthy ? ExitStatus::done : ExitStatus::machine_fault;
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
