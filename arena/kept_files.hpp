#pragma once

#include <filesystem>

// How to tell what holds seeds, solutions or secrets. No solver may see these, and no output may replace them.
namespace seedjudge {

/// Whether it is the folder of a run, TIG's kind included. Another program's job.json does not make it one.
bool is_stored_run(const std::filesystem::path& folder);
/// Whether `submit` keeps an attempt there.
bool is_attempt_folder(const std::filesystem::path& folder);
/// Whether it is either of those, or has a contest's data.
bool is_kept_by_the_judge(const std::filesystem::path& folder);

/// Whether the file holds just a private key or a contest's token.
bool is_secret(const std::filesystem::path& file);
/// Whether there is a contest's token near the file's start, be it among other text.
bool holds_token(const std::filesystem::path& file);
/// The same for any key or certificate.
bool holds_key(const std::filesystem::path& file);

}  // namespace seedjudge
