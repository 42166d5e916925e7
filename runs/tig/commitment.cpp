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

std::string in_hex(std::uint64_t number, std::size_t digits) {
  std::string text(digits, '0');
  for (; number > 0; number /= 16) text.at(--digits) = hex_digits[number % 16];
  return text;
}

/// The fields that an output and its metadata share, in canonical order.
std::string counters_of(const Output& output) {
  return formatted("\"fuel_consumed\":{},\"nonce\":{},\"runtime_signature\":{}", output.fuel_consumed, output.nonce,
                   output.runtime_signature);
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
  return formatted("{{\"cpu_arch\":{},{},\"solution\":{}}}", to_json_string(cpu_arch), counters_of(*this),
                   to_json_string(solution));
}

std::uint64_t Output::solution_signature() const { return Seed{blake3(to_json_string(solution))}.word(0); }

std::string Output::metadata_json() const {
  return formatted("{{{},\"solution_signature\":{}}}", counters_of(*this), solution_signature());
}

Digest Output::leaf() const { return blake3(metadata_json()); }

Digest hash_pair(const Digest& left, const Digest& right) {
  const auto bytes = std::bit_cast<std::array<char, 2 * sizeof(Digest)>>(std::array{left, right});
  return blake3({bytes.data(), bytes.size()});
}

std::string tree_text(std::span<const Digest> leaves) {
  std::string text = in_hex(std::bit_ceil(leaves.size()), capacity_digits);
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
  for (const MerkleSibling& sibling : branch) text += in_hex(sibling.level, 2) + sibling.digest.hex();
  return text;
}

}  // namespace seedjudge::tig
