#include "arena/kept_files.hpp"

#include <algorithm>
#include <array>

#include "arena/sandbox/needs/needs.hpp"
#include "common/files/der.hpp"
#include "common/text.hpp"

namespace seedjudge {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t longest_key = 16 << 10;
constexpr std::string_view pem_start = "-----BEGIN ";

bool has_entry(const fs::path& folder, const char* name) {
  std::error_code ignored;
  return exists(symlink_status(folder / name, ignored));
}

/// What follows the first token in the text, if there is one.
std::optional<std::string_view> after_token(std::string_view text) {
  constexpr std::string_view prefix = "sj_";
  constexpr std::size_t digits = 64;
  for (std::size_t start = 0; (start = text.find(prefix)) != std::string_view::npos;) {
    text.remove_prefix(start + prefix.size());
    if (std::min(text.find_first_not_of("0123456789abcdef"), text.size()) >= digits) return text.substr(digits);
  }
  return std::nullopt;
}

}  // namespace

bool is_stored_run(const fs::path& folder) {
  constexpr std::size_t longest_tig_job = 1 << 16;
  if (!has_entry(folder, "job.json")) return false;
  return std::ranges::any_of(std::array{"journals", "receipt.json", "tree.txt", ".locks"},
                             [&](const char* name) { return has_entry(folder, name); }) ||
         sandbox::start_of(folder / "job.json", longest_tig_job).find("\"rand_hash\":") != std::string::npos;
}

bool is_attempt_folder(const fs::path& folder) { return has_entry(folder, ".locks/submit"); }

bool is_kept_by_the_judge(const fs::path& folder) {
  return is_stored_run(folder) || is_attempt_folder(folder) || has_entry(folder, "contest.db");
}

bool is_secret(const fs::path& file) {
  constexpr std::size_t longest_line = 100;
  const std::string start = sandbox::start_of(file, longest_key);
  const std::string_view line =
      trim(std::string_view{start}.substr(0, std::min(longest_line, start.find_first_of("\r\n"))));
  return after_token(line) == "" || (line.starts_with(pem_start) && line.ends_with("PRIVATE KEY-----")) ||
         is_der_private_key(start);
}

bool holds_token(const fs::path& file) { return after_token(sandbox::start_of(file, longest_key)).has_value(); }

bool holds_key(const fs::path& file) {
  const std::string start = sandbox::start_of(file, longest_key);
  return start.find(pem_start) != std::string::npos || is_der_private_key(start) ||
         is_der_public_key_or_certificate(start);
}

}  // namespace seedjudge
