#include "arena/runs/solver_files.hpp"

#include <algorithm>

#include "arena/sandbox/needs.hpp"
#include "verifier/receipts/writer.hpp"

namespace seedjudge::runs {

SolverFiles::SolverFiles(const SolverRequest& solver) {
  if (!solver.command) return;
  // Without a sandbox, a file of data may be one that the solver writes.
  for (const std::filesystem::path& path : sandbox::own_files_of(*solver.command, solver.isolation.sandboxed))
    files_.push_back({path, last_write_time(path), receipts::describe_file(path).hash});
  std::ranges::sort(files_, {}, [](const File& file) { return file.hash.bytes; });
}

std::optional<std::string> SolverFiles::fingerprint() const {
  constexpr std::size_t digits = 16;
  if (files_.empty()) return std::nullopt;
  Sha256 all;
  for (const File& file : files_) all.add_array(file.hash.bytes);
  return all.finish().hex().substr(0, digits);
}

void SolverFiles::require_unchanged() const {
  for (const auto& [path, written, hash] : files_) {
    std::error_code missing;
    if (last_write_time(path, missing) != written && (missing || receipts::describe_file(path).hash != hash))
      throw InputError{concat(path.native(),
                              " changed while the solver ran; restore it and run the command again to resume, or "
                              "choose another folder")};
  }
}

}  // namespace seedjudge::runs
