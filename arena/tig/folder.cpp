#include "arena/tig/folder.hpp"

#include "common/disk.hpp"
#include "common/error.hpp"
#include "common/input_file.hpp"
#include "common/text.hpp"
#include "common/write_file.hpp"
#include "verifier/tig/json_text.hpp"

namespace seedjudge::tig {
namespace {

constexpr int folder_version = 1;
constexpr const char* job_name = "job.json";
constexpr const char* tree_name = "tree.txt";

bool is_there(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

}  // namespace

void Folder::claim(const Terms& terms) const {
  if (is_there(path_ / job_name)) {
    const JsonObject job = JsonObject::from_file(path_ / job_name);
    if (job.number("format") != folder_version)
      throw InputError{
          concat(path_.native(), " has format ", job.number("format"), "; this version knows ", folder_version)};
    for (const auto& [name, value] : terms)
      if (to_json_string(job.has(name) ? job.text(name) : "") != to_json_string(value))
        throw InputError{concat(path_.native(), " holds a run with another ", name, ", as its ", job_name,
                                " shows; give --out a new folder")};
    return;
  }
  make_folder(path_);
  std::error_code error;
  if (!std::filesystem::is_empty(path_, error))
    throw InputError{concat(path_.native(), " is not empty and holds no TIG run; give --out a new folder")};
  std::string json = concat("{\n  \"format\": ", folder_version);
  for (const auto& [name, value] : terms) json += concat(",\n  \"", name, "\": ", to_json_string(value));
  write_file(path_ / job_name, json + "\n}\n");
}

std::optional<Output> Folder::output(std::uint64_t nonce) const {
  const std::filesystem::path file = output_path(nonce);
  if (!is_there(file)) return std::nullopt;
  Output output = Output::from_file(file);
  if (output.nonce != nonce) throw FormatError{concat(file.native(), ": it is the output of nonce ", output.nonce)};
  return output;
}

void Folder::save(const Output& output) const { write_file(output_path(output.nonce), output.json()); }

void Folder::save_tree(std::span<const Digest> leaves) const {
  write_file(path_ / tree_name, tree_text(leaves) + '\n');
}

std::string Folder::proof(std::uint64_t nonce) const {
  const InputFile tree{path_ / tree_name};
  const auto leaves = leaves_of_tree(trim(tree.bytes()));
  if (!leaves) throw FormatError{tree.name() + ": this is not a Merkle tree's text"};
  if (nonce >= leaves->size())
    throw InputError{concat(tree.name(), " has nonces 0 to ", leaves->size() - 1, ", not ", nonce)};
  const Output leaf = Output::from_file(output_path(nonce));
  const MerkleBranch branch = merkle_branch(*leaves, nonce, hash_pair);
  if (!merkle_branch_holds(*merkle_root(*leaves, hash_pair), leaves->size(), nonce, leaf.leaf(), branch, hash_pair))
    throw InputError{
        concat(output_path(nonce).native(), " is not the output that ", tree.name(), " has for that nonce")};
  return concat(R"({"branch":")", branch_text(branch), R"(","leaf":)", leaf.json(), "}\n");
}

std::filesystem::path Folder::output_path(std::uint64_t nonce) const { return path_ / concat(nonce, ".json"); }

}  // namespace seedjudge::tig
