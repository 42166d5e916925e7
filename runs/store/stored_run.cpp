#include "runs/store/stored_run.hpp"

#include <algorithm>

#include "common/text/format.hpp"
#include "runs/store/format.hpp"

namespace seedjudge::runs {
namespace {

template <class Document>
std::optional<Document> read_document(const std::filesystem::path& run, const Bundle& bundle, std::string_view name,
                                      Document (*parse)(std::string_view)) {
  const auto found = bundle.find(std::string{name});
  if (found == bundle.end()) return std::nullopt;
  Extent extent = found->second;
  extent.bytes = std::min(extent.bytes, max_json_bytes + 1);
  try {
    return parse(extent.read());
  } catch (const FormatError& error) {
    if (extent.read().find("\"rand_hash\":") != std::string::npos)
      throw InputError{
          ErrorCode::not_a_run,
          formatted("{} is a folder of TIG outputs, and no receipt; tig verify checks them", run.native())};
    throw FormatError{error, formatted("{}: {}", (run / name).native(), error.what())};
  }
}

Job required_job(const std::filesystem::path& run, const Bundle& bundle) {
  auto job = read_document(run, bundle, job_file, parse_job);
  if (!job)
    throw InputError{ErrorCode::not_a_run, formatted("{} is neither a run's folder nor an archive of one: it has no {}",
                                                     run.native(), job_file)};
  return std::move(*job);
}

bool read_and_compare(const Extent& extent, const Digest& expected, const ByteSink& sink) {
  Sha256 hash;
  extent.read([&](std::string_view piece) {
    hash.add_text(piece);
    if (sink) sink(piece);
  });
  return hash.finish() == expected;
}

}  // namespace

Job read_job(const std::filesystem::path& run) { return required_job(run, open_bundle(run)); }

StoredRun::StoredRun(std::filesystem::path path)
    : path_{std::move(path)},
      bundle_{open_bundle(path_)},
      job_{required_job(path_, bundle_)},
      job_hash_{hash_of(job_)},
      manifest_{read_document(path_, bundle_, manifest_file, parse_manifest)} {
  for (const auto& [name, extent] : bundle_)
    if (name.starts_with(journal_folder) && name.ends_with(records_suffix)) index_journal(name, extent);
  drop_repeats();
}

void StoredRun::index_journal(const std::string& name, const Extent& lines) {
  const auto number = static_cast<std::uint32_t>(journals_.size());
  auto& machines = journals_.emplace_back(Journal{name, lines}).machines;
  std::uint32_t line = 0;
  // A last line without a newline is an interrupted write. It is ignored, and does not count as damage.
  lines.read_lines(max_json_bytes, [&](std::string_view text, std::uint64_t offset) {
    ++line;
    if (trim(text).empty()) return;
    try {
      JournalLine parsed = parse_line(text);
      if (auto* introduction = std::get_if<MachineLine>(&parsed)) {
        if (introduction->job_hash != job_hash_)
          throw FormatError{ErrorCode::different_job, "the journal belongs to another job"};
        machines.emplace(introduction->number, std::move(introduction->machine));
        return;
      }
      auto& [record, machine] = std::get<RecordLine>(parsed);
      if (!machines.contains(machine))
        throw FormatError{ErrorCode::run_damaged, "no line before it ties its machine to this job"};
      if (!job_.has_unit(record.unit)) throw FormatError{ErrorCode::different_job, "it is no part of this job"};
      record.machine = machines.at(machine);
      entries_.push_back({record.unit, offset, static_cast<std::uint32_t>(text.size()), number, line,
                          record.stored.has_value(), record.stored || record.rejected, leaf_of(job_hash_, record),
                          details_of(record)});
    } catch (const FormatError& error) {
      if (damage_.size() == max_damage)
        throw FormatError{ErrorCode::run_damaged,
                          formatted("{}; over {} lines are damaged", damage_.front().message, max_damage)};
      damage_.push_back(damage_in(name, line, unit_in(text), error.what()));
    }
  });
}

void StoredRun::drop_repeats() {
  std::sort(entries_.begin(), entries_.end(), [](const Entry& left, const Entry& right) {
    return std::tie(left.unit, left.journal, left.line) < std::tie(right.unit, right.journal, right.line);
  });
  std::size_t kept = 0;
  for (std::size_t position = 0; position < entries_.size(); ++position) {
    if (kept == 0 || entries_[kept - 1].unit != entries_[position].unit) {
      entries_[kept++] = entries_[position];
    } else if (const Entry& first = entries_[kept - 1]; first.leaf != entries_[position].leaf) {
      damage_.push_back(
          damage_at(position, formatted("it disagrees with line {} of {}", first.line, journals_[first.journal].name)));
    }
  }
  entries_.resize(kept);
}

Damage StoredRun::damage_in(const std::string& journal, std::size_t line, std::optional<std::uint64_t> unit,
                            std::string_view cause) const {
  const std::string subject = unit ? formatted("{} {}: ", job_.unit_noun(), *unit) : "";
  return {journal, line, formatted("{}:{}: {}{}", (path_ / journal).native(), line, subject, cause)};
}

Damage StoredRun::damage_at(std::size_t position, std::string_view cause) const {
  const Entry& entry = entries_.at(position);
  return damage_in(journals_[entry.journal].name, entry.line, entry.unit, cause);
}

void StoredRun::require_intact() const {
  if (!damage_.empty()) throw FormatError{ErrorCode::run_damaged, damage_.front().message, {}, damage_.front().line};
  if (const auto mismatch = manifest_mismatch()) throw FormatError{ErrorCode::run_damaged, *mismatch};
}

std::optional<std::size_t> StoredRun::position_of(std::uint64_t unit) const {
  const auto found = std::ranges::lower_bound(entries_, unit, {}, &Entry::unit);
  if (found == entries_.end() || found->unit != unit) return std::nullopt;
  return found - entries_.begin();
}

Record StoredRun::record(std::size_t position) const {
  const Entry& entry = entries_.at(position);
  const Journal& journal = journals_[entry.journal];
  JournalLine line = parse_line(Extent{journal.lines.file, journal.lines.offset + entry.offset, entry.bytes}.read());
  auto* found = std::get_if<RecordLine>(&line);
  if (found == nullptr || !journal.machines.contains(found->machine) || leaf_of(job_hash_, found->record) != entry.leaf)
    throw FormatError{ErrorCode::file_changed, damage_at(position, "it changed while the run was being read").message};
  found->record.machine = journal.machines.at(found->machine);
  return std::move(found->record);
}

void StoredRun::for_each(const std::function<void(const Record&)>& visit) const {
  for (std::size_t position = 0; position < size(); ++position) visit(record(position));
}

bool StoredRun::any_machine(const std::function<bool(const Facts&)>& test) const {
  return std::ranges::any_of(journals_, [&](const Journal& journal) {
    return std::ranges::any_of(journal.machines, [&](const auto& machine) { return test(machine.second); });
  });
}

void StoredRun::read_solution(std::size_t position, const ByteSink& sink) const {
  const Record held = record(position);
  const StoredSolution stored = held.stored ? *held.stored : held.rejected.value();
  const std::string name =
      std::filesystem::path{journals_[entries_[position].journal].name}.replace_extension(solutions_suffix);
  const auto refuse = [&](std::string_view fault) {
    throw FormatError{ErrorCode::run_damaged,
                      damage_at(position, formatted("its solution, {} bytes from byte {} of {}, {}", stored.bytes,
                                                    stored.offset, name, fault))
                          .message};
  };
  const auto found = bundle_.find(name);
  if (found == bundle_.end()) refuse("is missing");
  const Extent& all = found->second;
  if (stored.offset > all.bytes || stored.bytes > all.bytes - stored.offset) refuse("is cut short");
  if (!read_and_compare({all.file, all.offset + stored.offset, stored.bytes}, stored.file_hash, sink))
    refuse("does not match its hash");
}

void StoredRun::read_file(const KeptFile& file, const ByteSink& sink) const {
  const auto found = bundle_.find(file.name);
  if (found == bundle_.end())
    throw FormatError{ErrorCode::run_damaged, formatted("{} is missing", (path_ / file.name).native())};
  if (!read_and_compare(found->second, file.hash, sink))
    throw FormatError{ErrorCode::checksum_mismatch,
                      formatted("{} does not match its hash", (path_ / file.name).native())};
}

Digest StoredRun::root() const {
  if (!complete())
    throw InputError{ErrorCode::run_incomplete,
                     formatted("{} is not finished: it lacks {}", path_.native(), missing())};
  std::vector<Digest> leaves(size());
  std::ranges::transform(entries_, leaves.begin(), &Entry::leaf);
  return root_of(leaves);
}

Manifest StoredRun::fresh_manifest(std::optional<Record> whole) const {
  // Write the manifest as JSON and parse it back, so that what is hashed is exactly what a reader will find.
  Manifest manifest = parse_manifest(manifest_json({.root = root(), .whole = std::move(whole)}));
  Sha256 details;
  details.add_text("seedjudge/all-details/1");
  for (const Entry& entry : entries_) details.add_array(entry.details.bytes);
  if (manifest.whole)
    details.add_array(leaf_of(job_hash_, *manifest.whole).bytes).add_array(details_of(*manifest.whole).bytes);
  manifest.details = details.finish();
  return manifest;
}

std::optional<std::string> StoredRun::manifest_mismatch() const {
  if (!manifest_) return std::nullopt;
  const std::string place = (path_ / manifest_file).native();
  if (!complete()) return formatted("{} seals a finished run, but there is no record of {}", place, missing());
  if (manifest_->whole.has_value() != (job_.kind == JobKind::sharded))
    return formatted("{}: a verdict on the whole goes with a sharded job, and with no other", place);
  const Manifest fresh = fresh_manifest(manifest_->whole);
  if (fresh.root != manifest_->root)
    return formatted("{}: the root is {}, but the records give {}", place, manifest_->root.hex(), fresh.root.hex());
  if (fresh.details != manifest_->details)
    return formatted("{}: the times, machines, notes or verdicts are not those that were sealed", place);
  return std::nullopt;
}

std::string StoredRun::missing() const {
  return missing_units(job_, [this](std::uint64_t unit) { return position_of(unit).has_value(); });
}

std::string missing_units(const Job& job, const std::function<bool(std::uint64_t)>& present) {
  constexpr int most_ranges = 8;
  std::string list;
  std::uint64_t listed = 0;
  std::uint64_t missing = 0;
  int ranges = 0;
  for (std::uint64_t index = 0; index < job.count; ++index) {
    if (present(job.unit_at(index))) continue;
    const std::uint64_t first = job.unit_at(index);
    std::uint64_t last = first;
    for (; index + 1 < job.count && job.unit_at(index + 1) == last + 1 && !present(last + 1); ++index) ++last;
    missing += last - first + 1;
    if (ranges++ >= most_ranges) continue;
    listed = missing;
    list += formatted("{}{}", list.empty() ? " " : ", ", first);
    if (last > first) list += formatted("..{}", last);
  }
  return formatted("{}{}{}{}", job.unit_noun(), missing == 1 ? "" : "s", list,
                   missing > listed ? formatted(" and {} more", missing - listed) : "");
}

}  // namespace seedjudge::runs
