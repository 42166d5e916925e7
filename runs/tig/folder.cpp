#include "runs/tig/folder.hpp"

#include "common/error.hpp"
#include "common/files/descriptor.hpp"
#include "common/files/input_file.hpp"
#include "common/output_file.hpp"
#include "common/text.hpp"
#include "common/text/format.hpp"
#include "runs/tig/json_text.hpp"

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
      throw InputError{ErrorCode::unsupported_version, formatted("{} has format {}; this version knows {}",
                                                                 path_.native(), job.number("format"), folder_version)};
    for (const auto& [name, value] : terms)
      if (canonical_json(job.has(name) ? job.text(name) : "") != canonical_json(value))
        throw InputError{ErrorCode::different_job,
                         formatted("{} holds a run with another {}, as its {} shows; give --out a new folder",
                                   path_.native(), name, job_name)};
    return;
  }
  make_folder(path_);
  std::error_code error;
  if (!std::filesystem::is_empty(path_, error))
    throw InputError{ErrorCode::output_would_overwrite,
                     formatted("{} is not empty and holds no TIG run; give --out a new folder", path_.native())};
  nlohmann::ordered_json job{{"format", folder_version}};
  for (const auto& [name, value] : terms) job[name] = value;
  write_file(path_ / job_name,
             job.dump(/*indent=*/2, ' ', /*ensure_ascii=*/false, nlohmann::json::error_handler_t::replace) + '\n');
}

std::optional<Output> Folder::output(std::uint64_t nonce) const {
  const std::filesystem::path file = output_path(nonce);
  if (!is_there(file)) return std::nullopt;
  Output output = Output::from_file(file);
  if (output.nonce != nonce)
    throw format_error(ErrorCode::run_damaged, file.native(), formatted("it is the output of nonce {}", output.nonce));
  return output;
}

void Folder::save(const Output& output) const { write_file(output_path(output.nonce), output.json()); }

void Folder::save_tree(std::span<const Digest> leaves) const {
  write_file(path_ / tree_name, tree_text(leaves) + '\n');
}

std::string Folder::proof(std::uint64_t nonce) const {
  const InputFile tree{path_ / tree_name};
  const auto leaves = leaves_of_tree(trim(tree.bytes()));
  if (!leaves) throw FormatError{ErrorCode::wrong_format, tree.name() + ": this is not a Merkle tree's text"};
  if (nonce >= leaves->size())
    throw InputError{ErrorCode::out_of_range,
                     formatted("{} has nonces 0 to {}, not {}", tree.name(), leaves->size() - 1, nonce)};
  const Output leaf = Output::from_file(output_path(nonce));
  const MerkleBranch branch = merkle_branch(*leaves, nonce, hash_pair);
  if (!merkle_branch_holds(*merkle_root(*leaves, hash_pair), leaves->size(), nonce, leaf.leaf(), branch, hash_pair))
    throw InputError{ErrorCode::checksum_mismatch, formatted("{} is not the output that {} has for that nonce",
                                                             output_path(nonce).native(), tree.name())};
  return canonical_json({{"branch", branch_text(branch)}, {"leaf", nlohmann::json::parse(leaf.json())}}) + '\n';
}

std::filesystem::path Folder::output_path(std::uint64_t nonce) const { return path_ / formatted("{}.json", nonce); }

}  // namespace seedjudge::tig
