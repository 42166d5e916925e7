#include "verifier/receipts/repair.hpp"

#include <map>
#include <set>

#include "common/disk.hpp"
#include "common/output_file.hpp"
#include "verifier/receipts/format.hpp"
#include "verifier/receipts/writer.hpp"

namespace seedjudge::receipts {
namespace {

namespace fs = std::filesystem;

void drop_lines(const fs::path& journal, const std::set<std::size_t>& dropped) {
  const Descriptor held = open_to_write(journal, 0);
  if (!try_to_lock(held))
    throw InputError{concat("cannot repair ", journal.native(), " while another process writes to it")};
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
  const auto drop_seal = [&](const std::string& fault) {
    faults.push_back(fault);
    fs::remove(folder / seal_file);
  };
  read_job(folder);
  std::optional<Receipt> receipt;
  try {
    receipt.emplace(folder);
  } catch (const FormatError& error) {
    drop_seal(error.what());
    receipt.emplace(folder);
  }

  std::vector<Damage> damage = receipt->damage();
  for (std::size_t position = 0; position < receipt->size(); ++position) {
    try {
      if (receipt->has_solution(position)) receipt->read_solution(position, {});
    } catch (const FormatError& error) {
      damage.push_back(receipt->damage_at(position, ""));
      damage.back().message = error.what();
    }
  }
  std::map<std::string, std::set<std::size_t>> dropped;
  for (const auto& [journal, line, message] : damage) {
    dropped[journal].insert(line);
    faults.push_back(message);
  }
  for (const auto& [journal, lines] : dropped) drop_lines(folder / journal, lines);
  if (const auto mismatch = Receipt{folder}.seal_mismatch()) drop_seal(*mismatch);
  return faults;
}

}  // namespace seedjudge::receipts
