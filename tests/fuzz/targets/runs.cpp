// Anyone can recompute a checksum, so these targets do, and the fuzzer gets past them.
#include <numeric>

#include "common/text.hpp"
#include "runs/audit/audit.hpp"
#include "tests/fuzz/targets/target.hpp"

namespace seedjudge::fuzz {
namespace {

/// Closes each line of a journal.
std::string with_line_checksums(std::string_view lines) {
  std::string journal;
  while (!lines.empty()) {
    const std::string_view body = lines.substr(0, lines.find('\n'));
    journal += concat(body, R"(,"check":")", Sha256{}.add_text(body).finish().hex().substr(0, 16), "\"}\n");
    lines.remove_prefix(std::min(lines.size(), body.size() + 1));
  }
  return journal;
}

/// An input is a job, a journal, its solutions and perhaps a seal.
bool fuzz_run(std::string_view bytes) {
  const std::vector<std::string_view> files = files_in(bytes);
  if (files.size() < 3) return false;
  const std::filesystem::path folder = named_file("run/job.json", files[0]).parent_path();
  named_file("run/journals/a.jsonl", with_line_checksums(files[1]));
  named_file("run/journals/a.solutions", files[2]);
  std::filesystem::remove(folder / "receipt.json");
  if (files.size() > 3) named_file("run/receipt.json", files[3]);
  return runs::audit(runs::StoredRun{folder}, {.partial = true}, context()).passed();
}

std::string with_header_checksums(std::string archive) {
  constexpr std::size_t block = 512, checksum_at = 148, checksum_bytes = 8, magic_at = 257;
  for (std::size_t at = 0; at + block <= archive.size(); at += block) {
    char* header = &archive[at];
    if (header[magic_at] != 'u') continue;
    std::fill_n(header + checksum_at, checksum_bytes, ' ');
    const auto add = [](unsigned sum, unsigned char byte) { return sum + byte; };
    std::snprintf(header + checksum_at, checksum_bytes, "%06o", std::accumulate(header, header + block, 0U, add));
  }
  return archive;
}

bool fuzz_archive(std::string_view bytes) {
  const FileOf archive{with_header_checksums(std::string{bytes})};
  const runs::Bundle bundle = runs::open_bundle(archive.path());
  for (const auto& [name, extent] : bundle)
    require(extent.bytes <= bytes.size() && extent.offset <= bytes.size() - extent.bytes,
            "a member lies within its archive");
  return !bundle.empty();
}

bool fuzz_nonces(std::string_view text) {
  const runs::NonceList list = runs::NonceList::parse(text);
  require(runs::NonceList::parse(list.text()).text() == list.text(), "a list reads back as itself");
  require(list.index_of(list.at(list.size() - 1)) == list.size() - 1, "a list finds its last nonce");
  return true;
}

const Registration nonces_target{"nonces", fuzz_nonces};
const Registration run_target{"run", fuzz_run};
const Registration archive_target{"archive", fuzz_archive};

}  // namespace
}  // namespace seedjudge::fuzz
