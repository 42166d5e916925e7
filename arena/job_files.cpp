#include "arena/job_files.hpp"

#include <algorithm>

#include "arena/output_guard.hpp"
#include "common/error.hpp"
#include "common/files/input_file.hpp"
#include "common/output_file.hpp"
#include "common/text.hpp"

namespace seedjudge {

std::vector<std::filesystem::path> files_named_in(const Settings& settings, std::span<const SettingSpec> specs) {
  std::vector<std::filesystem::path> files;
  for (const SettingSpec& spec : specs)
    if (spec.names_file && settings.has(spec.key)) files.emplace_back(settings.text(spec.key));
  return files;
}

void check_job_files(std::span<const std::filesystem::path> inputs,
                     const std::optional<std::filesystem::path>& output) {
  if (std::ranges::count(inputs, std::filesystem::path{"-"}) > 1)
    throw InputError{"only one file can come from standard input"};
  for (const std::filesystem::path& input : inputs) require_readable(input);
  if (!output) return;
  guard_output(*output, {.inputs = {inputs.begin(), inputs.end()}});
  require_writable(*output);
}

}  // namespace seedjudge
