#include "verifier/receipts/receipt.hpp"

#include <algorithm>

#include "verifier/receipts/format.hpp"

namespace seedjudge::receipts {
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
      throw InputError{concat(run.native(), " is a folder of TIG outputs, and no receipt; tig verify checks them")};
    throw FormatError{concat((run / name).native(), ": ", error.what())};
  }
}

Job required_job(const std::filesystem::path& run, const Bundle& bundle) {
  auto job = read_document(run, bundle, job_file, parse_job);
  if (!job)
    throw InputError{concat(run.native(), " is neither a run's folder nor an archive of one: it has no ", job_file)};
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

Receipt::Receipt(std::filesystem::path path)
    : path_{std::move(path)},
      bundle_{open_bundle(path_)},
      job_{required_job(path_, bundle_)},
      job_hash_{hash_of(job_)},
      seal_{read_document(path_, bundle_, seal_file, parse_seal)} {
  for (const auto& [name, extent] : bundle_)
    if (name.starts_with(journal_folder) && name.ends_with(records_suffix)) index_journal(name, extent);
  drop_repeats();
}

void Receipt::index_journal(const std::string& name, const Extent& lines) {
  const auto number = static_cast<std::uint32_t>(journals_.size());
  auto& machines = journals_.emplace_back(Journal{name, lines}).machines;
  std::uint32_t line = 0;
  // A last line without its ending is a write that was cut off, and no damage.
  lines.read_lines(max_json_bytes, [&](std::string_view text, std::uint64_t offset) {
    ++line;
    if (trim(text).empty()) return;
    try {
      JournalLine parsed = parse_line(text);
      if (auto* introduction = std::get_if<MachineLine>(&parsed)) {
        if (introduction->job_hash != job_hash_) throw FormatError{"the journal belongs to another job"};
        machines.emplace(introduction->number, std::move(introduction->machine));
        return;
      }
      auto& [record, machine] = std::get<RecordLine>(parsed);
      if (!machines.contains(machine)) throw FormatError{"no line before it ties its machine to this job"};
      if (!job_.has_unit(record.unit)) throw FormatError{"it is no part of this job"};
      record.machine = machines.at(machine);
      entries_.push_back({record.unit, offset, static_cast<std::uint32_t>(text.size()), number, line,
                          record.stored.has_value(), leaf_of(job_hash_, record), details_of(record)});
    } catch (const FormatError& error) {
      if (damage_.size() == max_damage)
        throw FormatError{concat(damage_.front().message, "; over ", max_damage, " lines are damaged")};
      damage_.push_back(damage_in(name, line, unit_in(text), error.what()));
    }
  });
}

void Receipt::drop_repeats() {
  std::sort(entries_.begin(), entries_.end(), [](const Entry& left, const Entry& right) {
    return std::tie(left.unit, left.journal, left.line) < std::tie(right.unit, right.journal, right.line);
  });
  std::size_t kept = 0;
  for (std::size_t position = 0; position < entries_.size(); ++position) {
    if (kept == 0 || entries_[kept - 1].unit != entries_[position].unit) {
      entries_[kept++] = entries_[position];
    } else if (const Entry& first = entries_[kept - 1]; first.leaf != entries_[position].leaf) {
      damage_.push_back(
          damage_at(position, concat("it disagrees with line ", first.line, " of ", journals_[first.journal].name)));
    }
  }
  entries_.resize(kept);
}

Damage Receipt::damage_in(const std::string& journal, std::size_t line, std::optional<std::uint64_t> unit,
                          std::string_view cause) const {
  const std::string subject = unit ? concat(job_.unit_noun(), ' ', *unit, ": ") : "";
  return {journal, line, concat((path_ / journal).native(), ':', line, ": ", subject, cause)};
}

Damage Receipt::damage_at(std::size_t position, std::string_view cause) const {
  const Entry& entry = entries_.at(position);
  return damage_in(journals_[entry.journal].name, entry.line, entry.unit, cause);
}

void Receipt::require_intact() const {
  if (!damage_.empty()) throw FormatError{damage_.front().message, damage_.front().line};
  if (const auto mismatch = seal_mismatch()) throw FormatError{*mismatch};
}

std::optional<std::size_t> Receipt::position_of(std::uint64_t unit) const {
  const auto found = std::ranges::lower_bound(entries_, unit, {}, &Entry::unit);
  if (found == entries_.end() || found->unit != unit) return std::nullopt;
  return found - entries_.begin();
}

Record Receipt::record(std::size_t position) const {
  const Entry& entry = entries_.at(position);
  const Journal& journal = journals_[entry.journal];
  JournalLine line = parse_line(Extent{journal.lines.file, journal.lines.offset + entry.offset, entry.bytes}.read());
  auto* found = std::get_if<RecordLine>(&line);
  if (found == nullptr || !journal.machines.contains(found->machine) || leaf_of(job_hash_, found->record) != entry.leaf)
    throw FormatError{damage_at(position, "it changed while the run was being read").message};
  found->record.machine = journal.machines.at(found->machine);
  return std::move(found->record);
}

void Receipt::for_each(const std::function<void(const Record&)>& visit) const {
  for (std::size_t position = 0; position < size(); ++position) visit(record(position));
}

bool Receipt::any_machine(const std::function<bool(const Facts&)>& test) const {
  return std::ranges::any_of(journals_, [&](const Journal& journal) {
    return std::ranges::any_of(journal.machines, [&](const auto& machine) { return test(machine.second); });
  });
}

void Receipt::read_solution(std::size_t position, const ByteSink& sink) const {
  const StoredSolution stored = record(position).stored.value();
  const std::string name =
      std::filesystem::path{journals_[entries_[position].journal].name}.replace_extension(solutions_suffix);
  const auto refuse = [&](std::string_view fault) {
    throw FormatError{damage_at(position, concat("its solution, ", stored.bytes, " bytes from byte ", stored.offset,
                                                 " of ", name, ", ", fault))
                          .message};
  };
  const auto found = bundle_.find(name);
  if (found == bundle_.end()) refuse("is missing");
  const Extent& all = found->second;
  if (stored.offset > all.bytes || stored.bytes > all.bytes - stored.offset) refuse("is cut short");
  if (!read_and_compare({all.file, all.offset + stored.offset, stored.bytes}, stored.file_hash, sink))
    refuse("does not match its hash");
}

void Receipt::read_file(const KeptFile& file, const ByteSink& sink) const {
  const auto found = bundle_.find(file.name);
  if (found == bundle_.end()) throw FormatError{concat((path_ / file.name).native(), " is missing")};
  if (!read_and_compare(found->second, file.hash, sink))
    throw FormatError{concat((path_ / file.name).native(), " does not match its hash")};
}

Digest Receipt::root() const {
  if (!complete()) throw InputError{concat(path_.native(), " is not finished: it lacks ", missing())};
  std::vector<Digest> leaves(size());
  std::ranges::transform(entries_, leaves.begin(), &Entry::leaf);
  return root_of(leaves);
}

Seal Receipt::fresh_seal(std::optional<Record> whole) const {
  // What is hashed must be what a reader will find.
  Seal seal = parse_seal(seal_json({.root = root(), .whole = std::move(whole)}));
  Sha256 details;
  details.add_text("seedjudge/all-details/1");
  for (const Entry& entry : entries_) details.add_array(entry.details.bytes);
  if (seal.whole) details.add_array(leaf_of(job_hash_, *seal.whole).bytes).add_array(details_of(*seal.whole).bytes);
  seal.details = details.finish();
  return seal;
}

std::optional<std::string> Receipt::seal_mismatch() const {
  if (!seal_) return std::nullopt;
  const std::string place = (path_ / seal_file).native();
  if (!complete()) return concat(place, " seals a finished run, but there is no record of ", missing());
  if (seal_->whole.has_value() != (job_.kind == JobKind::sharded))
    return concat(place, ": a verdict on the whole goes with a sharded job, and with no other");
  const Seal fresh = fresh_seal(seal_->whole);
  if (fresh.root != seal_->root)
    return concat(place, ": the root is ", seal_->root.hex(), ", but the records give ", fresh.root.hex());
  if (fresh.details != seal_->details)
    return concat(place, ": the times, machines, notes or verdicts are not those that were sealed");
  return std::nullopt;
}

std::string Receipt::missing() const {
  return missing_units(job_, [this](std::uint64_t unit) { return position_of(unit).has_value(); });
}

std::string missing_units(const Job& job, const std::function<bool(std::uint64_t)>& present) {
  constexpr int most_ranges = 8;
  std::string list;
  std::uint64_t listed = 0;
  std::uint64_t missing = 0;
  int ranges = 0;
  for (std::uint64_t index = 0; index < job.count; ++index) {
    const std::uint64_t start = index;
    while (index < job.count && !present(job.first + index)) ++index;
    missing += index - start;
    if (index == start || ranges++ >= most_ranges) continue;
    listed = missing;
    list += concat(list.empty() ? " " : ", ", job.first + start);
    if (index - start > 1) list += concat("..", job.first + index - 1);
  }
  return concat(job.unit_noun(), missing == 1 ? "" : "s", list,
                missing > listed ? concat(" and ", missing - listed, " more") : "");
}

}  // namespace seedjudge::receipts
