#include "verifier/receipts/writer.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <mutex>

#include "common/disk.hpp"
#include "common/output_file.hpp"
#include "common/write_file.hpp"
#include "verifier/receipts/field_hash.hpp"
#include "verifier/receipts/format.hpp"

namespace seedjudge::receipts {
namespace {

namespace fs = std::filesystem;

void wait_for_disk(const Descriptor& file, const fs::path& name) {
  if (file && fdatasync(file.number()) != 0 && errno != EINVAL) throw_file_error("write", name.native());
}

/// Names sort by time, and of two records of one unit the older journal's counts. So a new journal spares a seal.
std::string new_journal_name() {
  timespec now{};
  timespec_get(&now, TIME_UTC);
  std::tm calendar{};
  std::array<char, 32> stamp{};
  std::strftime(stamp.data(), stamp.size(), "%Y%m%dT%H%M%S.", gmtime_r(&now.tv_sec, &calendar));
  const std::string nanoseconds = concat(1'000'000'000 + now.tv_nsec).substr(1);
  return concat(journal_folder, stamp.data(), nanoseconds, "Z-", Seed::from_entropy().hex().substr(0, 12));
}

void wait_for_lock(const Descriptor& file, int kind) {
  while (flock(file.number(), kind) != 0 && errno == EINTR) {
  }
}

}  // namespace

bool holds_run(const fs::path& folder) {
  std::error_code ignored;
  if (!fs::exists(folder, ignored)) return false;
  if (!fs::is_directory(folder)) throw InputError{concat(folder.native(), " is not a folder")};
  const auto is_visible = [](const fs::directory_entry& entry) {
    const std::string name = entry.path().filename();
    return !name.starts_with('.') && name != "lost+found";
  };
  const bool in_use = std::any_of(fs::directory_iterator{folder, ignored}, {}, is_visible);
  if (fs::exists(folder / job_file, ignored)) return true;
  if (in_use) throw InputError{concat(folder.native(), " holds other files and no run; choose a new or empty folder")};
  return false;
}

void claim_folder(const fs::path& folder, const Job& job) {
  const std::string json = job_json(job);
  if (!holds_run(folder)) {
    const FolderLock lock{folder, "job"};
    if (!holds_run(folder)) write_file(folder / job_file, json);
  }
  if (const auto differs = difference(read_job(folder), job))
    throw InputError{concat(folder.native(), " holds another job: ", *differs, "; choose another folder")};
}

KeptFile describe_file(const fs::path& source, std::string_view tag) {
  constexpr std::size_t longest_extensions = 24;
  if (source == "-" || !fs::is_regular_file(source))
    throw InputError{concat("a run keeps a copy of ", source.native(), ", which must be a plain file")};
  Sha256 contents;
  Extent{source, 0, fs::file_size(source)}.read([&](std::string_view piece) { contents.add_text(piece); });
  const Digest hash = contents.finish();
  // A challenge may tell formats by them.
  std::string extensions = lower_case(source.extension().native());
  if (extensions == ".gz") extensions.insert(0, lower_case(source.stem().extension().native()));
  std::erase_if(extensions, [](unsigned char letter) { return letter != '.' && std::isalnum(letter) == 0; });
  return {concat(input_folder, hash.hex().substr(0, 16), tag, extensions.substr(0, longest_extensions)), hash};
}

void keep_file(const fs::path& folder, const KeptFile& file, const fs::path& source) {
  const fs::path copy = folder / file.name;
  if (fs::exists(copy) && describe_file(copy).hash == file.hash) return;
  write_copy(copy, [&](const ByteSink& sink) { Extent{source, 0, fs::file_size(source)}.read(sink); });
  if (describe_file(copy).hash != file.hash) throw InputError{concat(source.native(), " changed while it was read")};
}

void write_copy(const fs::path& copy, const std::function<void(const ByteSink&)>& read) {
  make_folder(copy.parent_path());
  OutputFile output{copy, OutputFile::Packing::never};
  read([&](std::string_view piece) { output.write(piece); });
  output.commit();
}

FolderLock::FolderLock(const fs::path& folder, const std::string& name, const std::function<void()>& before_waiting) {
  make_folder(folder / ".locks");
  file_ = open_to_write(folder / ".locks" / name, O_CREAT);
  if (try_to_lock(file_)) return;
  before_waiting();
  wait_for_lock(file_, LOCK_EX);
}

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
    records_name = folder / concat(name, records_suffix);
    solutions_name = folder / concat(name, solutions_suffix);
    make_folder(records_name.parent_path());
    solutions = open_to_write(solutions_name, O_CREAT | O_EXCL);
    records = open_to_write(records_name, O_CREAT | O_EXCL);
    wait_for_lock(records, LOCK_EX);
    wait_for_disk(Descriptor{open(records_name.parent_path().c_str(), O_RDONLY | O_CLOEXEC)}, records_name);
  }

  void append(RecordLine line, std::optional<std::string_view> solution) {
    constexpr Seconds sync_interval{1};
    if (!records) create();
    const auto [known, is_new] = machines.emplace(FieldHash::of("", line.record.machine).hex(), machines.size());
    line.machine = known->second;
    std::string text = is_new ? line_json(MachineLine{job_hash, line.machine, line.record.machine}) : "";
    if (solution) {
      write_all(solutions, *solution, solutions_name.native());
      line.record.stored->offset = std::exchange(solution_bytes, solution_bytes + solution->size());
    }
    text += line_json(std::move(line));
    const bool due = since_sync.elapsed() > sync_interval;
    if (due) wait_for_disk(solutions, solutions_name);
    write_all(records, text, records_name.native());
    if (due) sync();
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
  record.stored.reset();
  if (solution) record.stored = {.bytes = solution->size(), .file_hash = Sha256{}.add_text(*solution).finish()};
  const std::lock_guard lock{state_->mutex};
  // Nothing may follow a write that was cut off.
  if (state_->failure) std::rethrow_exception(state_->failure);
  try {
    state_->append({std::move(record)}, solution);
  } catch (...) {
    state_->failure = std::current_exception();
    throw;
  }
}

void JournalWriter::copy(const Receipt& from, std::size_t position) {
  std::optional<std::string> solution;
  if (from.has_solution(position))
    from.read_solution(position, [&bytes = solution.emplace()](std::string_view piece) { bytes += piece; });
  add(from.record(position), solution);
}

void JournalWriter::sync() {
  const std::lock_guard lock{state_->mutex};
  state_->sync();
}

void await_writers(const fs::path& folder) {
  for (const auto& [name, extent] : open_bundle(folder))
    if (name.ends_with(records_suffix))
      wait_for_lock(Descriptor{open(extent.file.c_str(), O_RDONLY | O_CLOEXEC)}, LOCK_SH);
}

void write_seal(const fs::path& folder, const Seal& seal) { write_file(folder / seal_file, seal_json(seal)); }

}  // namespace seedjudge::receipts
