#pragma once

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "runs/store/bundle.hpp"
#include "runs/store/job.hpp"
#include "runs/store/manifest.hpp"

namespace seedjudge::runs {

/// A run with more damaged lines is not opened.
inline constexpr std::size_t max_damage = 100'000;

/// A line of a journal that cannot be used.
struct Damage {
  std::string journal;
  std::size_t line = 0;
  std::string message;  ///< Names the file, the line, the cause and, if it can be told, the unit.
};

/// A run as it stood when it was opened, finished or not, in a folder or in a one-file archive. It keeps about a
/// hundred bytes for each unit and reads the rest on demand, from any thread.
class StoredRun {
 public:
  /// Throws InputError if this is not a run, and FormatError if its job or manifest is malformed. Damaged records are
  /// left out and listed in `damage`.
  explicit StoredRun(std::filesystem::path path);

  [[nodiscard]] const std::filesystem::path& path() const { return path_; }
  /// Whether files have been added or have grown since it was opened.
  [[nodiscard]] bool is_stale() const { return open_bundle(path_) != bundle_; }
  [[nodiscard]] const Job& job() const { return job_; }
  /// The manifest as it is stored, unchecked. `require_intact` and the audit compare it with the records.
  [[nodiscard]] const std::optional<Manifest>& manifest() const { return manifest_; }
  [[nodiscard]] const std::vector<Damage>& damage() const { return damage_; }
  /// Throws FormatError if a record is damaged, or if the run has a manifest that does not match its records.
  void require_intact() const;

  /// The number of work items that have a record. Positions go from 0 to `size` - 1, in increasing order of unit.
  [[nodiscard]] std::size_t size() const { return entries_.size(); }
  [[nodiscard]] bool complete() const { return size() == job_.count; }
  /// The units without a record, in the words of `missing_units`.
  [[nodiscard]] std::string missing() const;
  [[nodiscard]] std::optional<std::size_t> position_of(std::uint64_t unit) const;
  [[nodiscard]] std::uint64_t unit(std::size_t position) const { return entries_.at(position).unit; }
  [[nodiscard]] const Digest& leaf(std::size_t position) const { return entries_.at(position).leaf; }
  [[nodiscard]] bool has_solution(std::size_t position) const { return entries_.at(position).has_solution; }
  /// Whether it has a stored solution or a rejected answer.
  [[nodiscard]] bool has_file(std::size_t position) const { return entries_.at(position).has_file; }
  [[nodiscard]] Record record(std::size_t position) const;
  void for_each(const std::function<void(const Record&)>& visit) const;
  /// Whether the facts of any machine in the journals pass the test.
  [[nodiscard]] bool any_machine(const std::function<bool(const Facts&)>& test) const;

  /// The journal and line of a record, with a message that names them.
  [[nodiscard]] Damage damage_at(std::size_t position, std::string_view cause) const;

  /// Streams a stored solution or rejected answer to `sink`, and afterwards throws FormatError if it did not match its
  /// hash. With an empty sink, it only checks.
  void read_solution(std::size_t position, const ByteSink& sink) const;
  /// The same for one of the job's files.
  void read_file(const KeptFile& file, const ByteSink& sink) const;

  /// Computed from the records of a complete run.
  [[nodiscard]] Digest root() const;
  /// The unsigned manifest that those records give.
  [[nodiscard]] Manifest fresh_manifest(std::optional<Record> whole = std::nullopt) const;
  /// How the manifest differs from the records, if there is one and it does.
  [[nodiscard]] std::optional<std::string> manifest_mismatch() const;

 private:
  struct Journal {
    std::string name;
    Extent lines;
    std::map<std::size_t, Facts> machines;
  };
  struct Entry {
    std::uint64_t unit;
    std::uint64_t offset;
    std::uint32_t bytes;
    std::uint32_t journal;
    std::uint32_t line;
    bool has_solution;
    bool has_file;
    Digest leaf;
    Digest details;
  };

  void index_journal(const std::string& name, const Extent& lines);
  void drop_repeats();
  [[nodiscard]] Damage damage_in(const std::string& journal, std::size_t line, std::optional<std::uint64_t> unit,
                                 std::string_view cause) const;

  std::filesystem::path path_;
  Bundle bundle_;
  Job job_;
  Digest job_hash_;
  std::optional<Manifest> manifest_;
  std::vector<Journal> journals_;
  std::vector<Entry> entries_;
  std::vector<Damage> damage_;
};

/// Reads no records.
Job read_job(const std::filesystem::path& run);

/// Lists the units of `job` for which `present` is false, as in "nonces 3, 7..9 and 12 more".
std::string missing_units(const Job& job, const std::function<bool(std::uint64_t)>& present);

}  // namespace seedjudge::runs
