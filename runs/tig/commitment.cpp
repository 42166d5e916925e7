#include "runs/tig/commitment.hpp"

#include "common/seed.hpp"
#include "common/text/format.hpp"
#include "runs/tig/blake3.hpp"
#include "runs/tig/json_text.hpp"

namespace seedjudge::tig {
namespace {

constexpr std::string_view hex_digits = "0123456789abcdef";
constexpr std::size_t capacity_digits = 16;
constexpr std::size_t leaf_digits = 2 * sizeof(Digest);

/// The fields that an output and its metadata share.
nlohmann::json counters_of(const Output& output) {
  return {{"fuel_consumed", output.fuel_consumed},
          {"nonce", output.nonce},
          {"runtime_signature", output.runtime_signature}};
}

}  // namespace

std::string own_cpu_arch() {
#ifdef __aarch64__
  return "arm64";
#else
  return "amd64";
#endif
}

Output Output::from_file(const std::filesystem::path& file) {
  const JsonObject object = JsonObject::from_file(file);
  return {object.number("nonce"), object.text("solution"), object.number("fuel_consumed"),
          object.number("runtime_signature"), object.text("cpu_arch")};
}

std::string Output::json() const {
  nlohmann::json object = counters_of(*this);
  object["cpu_arch"] = cpu_arch;
  object["solution"] = solution;
  return canonical_json(object);
}

std::uint64_t Output::solution_signature() const { return Seed{blake3(canonical_json(solution))}.word(0); }

std::string Output::metadata_json() const {
  nlohmann::json object = counters_of(*this);
  object["solution_signature"] = solution_signature();
  return canonical_json(object);
}

Digest Output::leaf() const { return blake3(metadata_json()); }

Digest hash_pair(const Digest& left, const Digest& right) {
  const auto bytes = std::bit_cast<std::array<char, 2 * sizeof(Digest)>>(std::array{left, right});
  return blake3({bytes.data(), bytes.size()});
}

std::string tree_text(std::span<const Digest> leaves) {
  std::string text = formatted("{:0{}x}", std::bit_ceil(leaves.size()), capacity_digits);
  for (const Digest& leaf : leaves) text += leaf.hex();
  return text;
}

std::optional<std::vector<Digest>> leaves_of_tree(std::string_view text) {
  if (text.size() < leaf_digits || text.size() % leaf_digits != capacity_digits ||
      text.find_first_not_of(hex_digits) != std::string_view::npos)
    return std::nullopt;
  std::vector<Digest> leaves;
  for (std::size_t at = capacity_digits; at < text.size(); at += leaf_digits)
    leaves.push_back({Seed::from_text(text.substr(at, leaf_digits)).bytes()});
  return leaves;
}

std::string branch_text(const MerkleBranch& branch) {
  std::string text;
  for (const MerkleSibling& sibling : branch) text += formatted("{:02x}{}", sibling.level, sibling.digest.hex());
  return text;
}

}  // namespace seedjudge::tig
