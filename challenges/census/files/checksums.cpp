#include "challenges/census/files/checksums.hpp"

#include "common/error.hpp"
#include "common/hashing/sha256.hpp"
#include "common/output_file.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "common/text_reader.hpp"

namespace seedjudge::census {
namespace {

std::filesystem::path list_beside(const std::filesystem::path& file) { return file.native() + ".sha256"; }

/// Hashes the file as it is stored, without decompressing it, as sha256sum does.
std::string checksum_of(const std::filesystem::path& file) {
  return Sha256{}.add_array(std::span{map_file(file).bytes()}).finish().hex();
}

bool is_plain_file(const std::filesystem::path& file) {
  std::error_code ignored;
  return is_regular_file(file, ignored);
}

struct ListedHash {
  std::string hash;
  std::filesystem::path name;
};

/// Parses "HASH  NAME", "HASH *NAME", "SHA256 (NAME) = HASH" or a hash alone.
ListedHash read_listed_hash(TextReader& reader) {
  std::string_view hash = reader.word();
  std::string_view name = reader.rest_of_line();
  if (hash.starts_with('\\')) hash.remove_prefix(1);  // sha256sum marks an escaped name this way.
  if (const std::size_t end = name.rfind(") = "); hash == "SHA256" && name.starts_with('(') && end != name.npos) {
    hash = name.substr(end + 4);
    name = name.substr(1, end - 1);
  } else if (name.starts_with('*')) {
    name.remove_prefix(1);
  }
  if (hash.size() != 64 || hash.find_first_not_of("0123456789abcdefABCDEF") != hash.npos)
    reader.fail(ErrorCode::bad_syntax, formatted("expected a SHA-256 and a file name, found {}", quote(hash)));
  return {lower_case(hash), name};
}

bool is_name_of(const std::filesystem::path& file, const std::filesystem::path& name,
                const std::filesystem::path& list) {
  if (name.empty() || name == file.filename()) return true;
  if (name.filename() != file.filename()) return false;
  // A line that names an existing file in another folder is about that file, not this one.
  std::error_code ignored;
  return !is_plain_file(list.parent_path() / name) || equivalent(list.parent_path() / name, file, ignored);
}

/// Whether the list contains the file's hash. Throws if it has a different hash under the file's name.
bool holds_hash_of(const std::filesystem::path& file, const std::filesystem::path& list) {
  const std::string actual = checksum_of(file);
  TextReader reader{list, '#'};
  bool is_held = false;
  while (reader.next_filled_line()) {
    const ListedHash listed = read_listed_hash(reader);
    if (listed.hash == actual)
      is_held = true;
    else if (is_name_of(file, listed.name, list))
      reader.fail(ErrorCode::checksum_mismatch,
                  formatted("the SHA-256 of {} does not match: it is {}, not {}", file.native(), actual, listed.hash));
  }
  return is_held;
}

}  // namespace

void write_checksum(const std::filesystem::path& file) {
  if (!is_plain_file(file)) return;
  write_file(list_beside(file), formatted("{}  {}\n", checksum_of(file), file.filename().native()));
}

void require_listed(const std::filesystem::path& file, const std::filesystem::path& list) {
  if (file == "-" || !is_plain_file(file))
    throw InputError{ErrorCode::not_a_file, formatted("only a plain file can be checked against {}, and {} is none",
                                                      list.native(), file.native())};
  if (!holds_hash_of(file, list))
    throw FormatError{ErrorCode::checksum_mismatch,
                      formatted("{} has no SHA-256 for {}: its hash matches no line", list.native(), file.native())};
}

void check_against_nearby_lists(const std::filesystem::path& file) {
  if (!is_plain_file(file)) return;
  if (is_plain_file(list_beside(file))) require_listed(file, list_beside(file));
  if (const auto list = file.parent_path() / "SHA256SUMS"; is_plain_file(list)) holds_hash_of(file, list);
}

}  // namespace seedjudge::census
