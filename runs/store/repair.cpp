#include "runs/store/repair.hpp"

#include <map>
#include <set>

#include "common/files/descriptor.hpp"
#include "common/output_file.hpp"
#include "common/text/format.hpp"
#include "runs/store/format.hpp"
#include "runs/store/writer.hpp"

namespace seedjudge::runs {
namespace {

namespace fs = std::filesystem;

void drop_lines(const fs::path& journal, const std::set<std::size_t>& dropped) {
  const Descriptor held = open_to_write(journal, 0);
  if (!try_to_lock(held))
    throw InputError{ErrorCode::in_use,
                     formatted("cannot repair {} while another process writes to it", journal.native())};
  OutputFile output{journal};
  std::size_t line = 0;
  Extent{journal, 0, fs::file_size(journal)}.read_lines(max_json_bytes, [&](std::string_view text, std::uint64_t) {
    if (!dropped.contains(++line)) output.write(text);
  });
  output.commit();
}

}  // namespace

std::vector<std::string> repair_folder(const fs::path& folder) {
  const FolderLock lock{folder, "seal"};
  std::vector<std::string> faults;
  const auto drop_manifest = [&](const std::string& fault) {
    faults.push_back(fault);
    fs::remove(folder / manifest_file);
  };
  read_job(folder);
  std::optional<StoredRun> stored_run;
  try {
    stored_run.emplace(folder);
  } catch (const FormatError& error) {
    drop_manifest(error.what());
    stored_run.emplace(folder);
  }

  std::vector<Damage> damage = stored_run->damage();
  for (std::size_t position = 0; position < stored_run->size(); ++position) {
    try {
      if (stored_run->has_file(position)) stored_run->read_solution(position, {});
    } catch (const FormatError& error) {
      damage.push_back(stored_run->damage_at(position, ""));
      damage.back().message = error.what();
    }
  }
  std::map<std::string, std::set<std::size_t>> dropped;
  for (const auto& [journal, line, message] : damage) {
    dropped[journal].insert(line);
    faults.push_back(message);
  }
  for (const auto& [journal, lines] : dropped) drop_lines(folder / journal, lines);
  if (const auto mismatch = StoredRun{folder}.manifest_mismatch()) drop_manifest(*mismatch);
  return faults;
}

}  // namespace seedjudge::runs
