#include "runs/store/journal_writer.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <ctime>
#include <mutex>

#include "common/files/descriptor.hpp"
#include "common/text/format.hpp"
#include "common/text/time.hpp"
#include "runs/store/field_hash.hpp"
#include "runs/store/format.hpp"

namespace seedjudge::runs {
namespace {

namespace fs = std::filesystem;

void wait_for_disk(const Descriptor& file, const fs::path& name) {
  if (file && fdatasync(file.number()) != 0 && errno != EINVAL) throw_file_error("write", name.native());
}

/// Names sort by time, and where an item has two records, the older journal's counts. So a new journal cannot
/// invalidate a manifest.
std::string new_journal_name() {
  timespec now{};
  timespec_get(&now, TIME_UTC);
  return formatted("{}{}.{:09}Z-{}", journal_folder, utc_text(now.tv_sec, "%Y%m%dT%H%M%S"), now.tv_nsec,
                   Seed::from_entropy().hex().substr(0, 12));
}

/// Its offset is filled in when it is written.
StoredSolution unplaced(std::string_view file) {
  return {.bytes = file.size(), .file_hash = Sha256{}.add_text(file).finish()};
}

}  // namespace

struct JournalWriter::State {
  fs::path folder;
  fs::path records_name;
  fs::path solutions_name;
  Digest job_hash;
  std::mutex mutex;
  Descriptor records;
  Descriptor solutions;
  std::uint64_t solution_bytes = 0;
  std::map<std::string, std::size_t> machines;
  Stopwatch since_sync;
  std::exception_ptr failure;

  void create() {
    const std::string name = new_journal_name();
    records_name = folder / formatted("{}{}", name, records_suffix);
    solutions_name = folder / formatted("{}{}", name, solutions_suffix);
    make_folder(records_name.parent_path());
    solutions = open_to_write(solutions_name, O_CREAT | O_EXCL);
    records = open_to_write(records_name, O_CREAT | O_EXCL);
    wait_for_lock(records, Lock::exclusive);
    sync_to_disk(records_name.parent_path());
  }

  void append(RecordLine line, std::optional<std::string_view> solution) {
    constexpr Seconds sync_interval{1};
    if (!records) create();
    const auto [known, is_new] = machines.emplace(FieldHash::of("", line.record.machine).hex(), machines.size());
    line.machine = known->second;
    std::string text = is_new ? line_json(MachineLine{job_hash, line.machine, line.record.machine}) : "";
    if (solution) {
      write_all(solutions, *solution, solutions_name.native());
      (line.record.stored ? line.record.stored : line.record.rejected)->offset =
          std::exchange(solution_bytes, solution_bytes + solution->size());
    }
    text += line_json(std::move(line));
    const bool due = since_sync.elapsed() > sync_interval;
    if (due) wait_for_disk(solutions, solutions_name);
    write_all(records, text, records_name.native());
    if (due) sync();
  }

  void add(Record record, std::optional<std::string_view> file) {
    const std::lock_guard lock{mutex};
    // After a failed write, nothing more may be appended.
    if (failure) std::rethrow_exception(failure);
    try {
      append({std::move(record)}, file);
    } catch (...) {
      failure = std::current_exception();
      throw;
    }
  }

  void sync() {
    wait_for_disk(solutions, solutions_name);
    wait_for_disk(records, records_name);
    since_sync = {};
  }
};

JournalWriter::JournalWriter(const fs::path& folder, const Job& job) : state_{std::make_unique<State>()} {
  state_->folder = folder;
  state_->job_hash = hash_of(job);
}

JournalWriter::~JournalWriter() = default;

void JournalWriter::add(Record record, std::optional<std::string_view> solution) {
  record.stored = solution ? std::optional{unplaced(*solution)} : std::nullopt;
  record.rejected.reset();
  state_->add(std::move(record), solution);
}

void JournalWriter::add_rejected(Record record, std::string_view answer) {
  record.stored.reset();
  record.rejected = unplaced(answer);
  state_->add(std::move(record), answer);
}

void JournalWriter::copy(const StoredRun& from, std::size_t position) {
  std::optional<std::string> file;
  if (from.has_file(position))
    from.read_solution(position, [&bytes = file.emplace()](std::string_view piece) { bytes += piece; });
  state_->add(from.record(position), file);
}

void JournalWriter::sync() {
  const std::lock_guard lock{state_->mutex};
  state_->sync();
}

void await_writers(const fs::path& folder) {
  for (const auto& [name, extent] : open_bundle(folder))
    if (name.ends_with(records_suffix))
      wait_for_lock(Descriptor{open(extent.file.c_str(), O_RDONLY | O_CLOEXEC)}, Lock::shared);
}

}  // namespace seedjudge::runs
