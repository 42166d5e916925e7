#include <openssl/evp.h>

#include "common/files/gzip.hpp"
#include "common/text.hpp"
#include "runs/tig/benchmark.hpp"
#include "runs/tig/commitment.hpp"
#include "runs/tig/solution_string.hpp"
#include "tests/fuzz/targets/target.hpp"

namespace seedjudge::fuzz {
namespace {

bool is_tig_settings(std::string_view bytes) {
  const tig::Benchmark benchmark{named_file("settings.json", bytes), "00"};
  require(tig::Benchmark{benchmark.settings(), "00"}.seed(0) == benchmark.seed(0), "canonical settings keep the seed");
  return benchmark.track().has("n_h_edges");
}

bool is_solution_string(std::string_view text) {
  const hypergraph::Partition partition = tig::decode_solution(text);
  require(tig::decode_solution(tig::encode_solution(partition)) == partition, "a partition survives encoding");
  return true;
}

bool is_tig_output(std::string_view bytes) {
  const auto output = tig::Output::from_file(FileOf{bytes}.path());
  require(tig::Output::from_file(FileOf{output.json()}.path()).leaf() == output.leaf(), "an output keeps its leaf");
  return is_solution_string(output.solution);
}

/// No mutation of a solution string gets past gzip's checksum, so the bytes are also tried as what it packs.
bool is_payload(std::string_view bytes) {
  const std::string packed = gzip_blocks(bytes);
  std::vector<unsigned char> base64(2 * packed.size() + 4);
  base64.resize(EVP_EncodeBlock(base64.data(), reinterpret_cast<const unsigned char*>(packed.data()), packed.size()));
  return is_solution_string(concat('"', std::string{base64.begin(), base64.end()}, '"'));
}

bool is_tree(std::string_view text) { return tig::leaves_of_tree(text).has_value(); }

/// The first byte picks the reader.
bool fuzz_tig(std::string_view bytes) {
  static const std::map<char, Target> readers{
      {'s', is_tig_settings}, {'o', is_tig_output}, {'"', is_solution_string}, {'p', is_payload}, {'t', is_tree}};
  return !bytes.empty() && readers.contains(bytes[0]) && readers.at(bytes[0])(bytes.substr(1));
}

const Registration tig_target{"tig", fuzz_tig};

}  // namespace
}  // namespace seedjudge::fuzz
