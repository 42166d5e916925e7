#pragma once

#include <string>
#include <string_view>

#include "runs/store/job.hpp"
#include "runs/store/manifest.hpp"

// The files of a run, and the JSON in them. Parsing throws a FormatError that gives the cause but not the place.
namespace seedjudge::runs {

inline constexpr std::string_view job_file = "job.json";
inline constexpr std::string_view manifest_file = "receipt.json";
inline constexpr std::string_view journal_folder = "journals/";
inline constexpr std::string_view input_folder = "inputs/";
inline constexpr std::string_view records_suffix = ".jsonl";
inline constexpr std::string_view solutions_suffix = ".solutions";

/// The size limit of a job, of a manifest, and of one line of a journal.
inline constexpr std::size_t max_json_bytes = 16 << 20;

std::string job_json(const Job& job);
Job parse_job(std::string_view json);

std::string manifest_json(const Manifest& manifest);
Manifest parse_manifest(std::string_view json);

/// A journal line that describes a machine. Later records refer to it by its number within the journal.
struct MachineLine {
  Digest job_hash;
  std::size_t number = 0;
  Facts machine;
};
struct RecordLine {
  Record record;  ///< Without its machine.
  std::size_t machine = 0;
};
using JournalLine = std::variant<MachineLine, RecordLine>;

/// One journal line, which ends with a checksum and a newline.
std::string line_json(const JournalLine& line);
JournalLine parse_line(std::string_view json);
/// The nonce or shard that a damaged line appears to be about.
std::optional<std::uint64_t> unit_in(std::string_view json);

}  // namespace seedjudge::runs
