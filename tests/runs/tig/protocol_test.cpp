#include "challenges/hypergraph/generator/recipe.hpp"
#include "common/random.hpp"
#include "runs/tig/benchmark.hpp"
#include "runs/tig/commitment.hpp"
#include "runs/tig/solution_string.hpp"
#include "tests/support/shell.hpp"

namespace seedjudge::test {
namespace {

using hypergraph::Partition;
using Json = nlohmann::json;

/// What TIG's own programs gave.
Json tig_vectors(const std::string& key, std::size_t count) {
  Json cases = Json::parse(std::ifstream{"tests/runs/tig/vectors.json"}).at(key);
  EXPECT_EQ(cases.size(), count);
  return cases;
}

std::string text_at(const Json& object, const char* key) { return object.at(key); }
std::uint64_t number_at(const Json& object, const char* key) { return std::stoull(text_at(object, key)); }

TEST(TigVectors, Seeds) {
  for (Json vector : tig_vectors("seeds", 7)) {
    vector["settings"]["unknown"] = {{"track_id", "nested, so ignored"}};
    const tig::Benchmark benchmark{vector["settings"].dump(2, ' ', /*ensure_ascii=*/true), vector["rand_hash"]};
    EXPECT_EQ(benchmark.settings(), text_at(vector, "settings_json"));
    EXPECT_EQ(benchmark.seed(number_at(vector, "nonce")).hex(), text_at(vector, "seed"));
    EXPECT_TRUE(benchmark.track().has("n_h_edges"));
  }
}

TEST(TigVectors, LevelWeights) {
  for (const Json& vector : tig_vectors("level_weights", 8)) {
    using Bits = std::array<std::uint32_t, 8>;
    const hypergraph::Recipe recipe{Seed::from_text(text_at(vector, "seed")), 10000};
    EXPECT_EQ(std::bit_cast<Bits>(recipe.level_weights), vector["bits"].get<Bits>());
  }
}

TEST(TigVectors, Solutions) {
  for (const Json& vector : tig_vectors("solutions", 6)) {
    Partition partition = vector.value("partition", Partition{});
    for (std::uint32_t x = 1; partition.size() < vector.value("lcg_length", 0U); partition.push_back(x >> 26))
      x = 1664525 * x + 1013904223;
    EXPECT_EQ(tig::decode_solution(text_at(vector, "solution")), partition);

    // Other programs unpack what we encode.
    const Shell shell;
    const std::string ours = tig::encode_solution(partition);
    shell.write("solution", ours);
    EXPECT_TRUE(ours.starts_with("\"H4sIAAAAAAAA/"));
    EXPECT_EQ(shell.run("tr -d '\"' < solution | base64 -d | gunzip | sha256sum").out,
              text_at(vector, "payload_sha256") + "  -\n");
    EXPECT_EQ(tig::decode_solution(ours), partition);
  }
}

TEST(TigVectors, Decoding) {
  for (const Json& vector : tig_vectors("decoding", 14)) {
    SCOPED_TRACE(text_at(vector, "case"));
    if (vector["partition"].is_null())
      EXPECT_THROW(tig::decode_solution(text_at(vector, "solution")), FormatError);
    else
      EXPECT_EQ(tig::decode_solution(text_at(vector, "solution")), vector["partition"].get<Partition>());
  }
}

TEST(TigVectors, Outputs) {
  const Scratch scratch;
  for (const Json& vector : tig_vectors("outputs", 8)) {
    const auto output = tig::Output::from_file(scratch.write("output.json", text_at(vector, "output_json")));
    EXPECT_EQ(output.nonce, number_at(vector, "nonce"));
    EXPECT_EQ(output.runtime_signature, number_at(vector, "runtime_signature"));
    EXPECT_EQ(output.fuel_consumed, number_at(vector, "fuel_consumed"));
    EXPECT_EQ(output.solution, text_at(vector, "solution"));
    EXPECT_EQ(output.json(), text_at(vector, "output_json"));
    EXPECT_EQ(output.solution_signature(), number_at(vector, "solution_signature"));
    EXPECT_EQ(output.metadata_json(), text_at(vector, "metadata_json"));
    EXPECT_EQ(output.leaf().hex(), text_at(vector, "leaf"));
  }
}

TEST(TigVectors, Merkle) {
  for (const Json& vector : tig_vectors("merkle", 5)) {
    const std::vector<Digest> leaves = tig::leaves_of_tree(text_at(vector, "tree")).value();
    ASSERT_EQ(leaves.size(), vector["leaves"].size());
    EXPECT_EQ(merkle_root(leaves, tig::hash_pair)->hex(), text_at(vector, "root"));
    EXPECT_EQ(tig::tree_text(leaves), text_at(vector, "tree"));
    for (std::size_t i = 0; i < leaves.size(); ++i) {
      EXPECT_EQ(vector["leaves"][i], leaves[i].hex());
      EXPECT_EQ(vector["branches"][i], tig::branch_text(merkle_branch(leaves, i, tig::hash_pair)));
    }
  }
}

TEST(TigSolution, IsAJsonStringOfBase64InItsOneSpelling) {
  const std::string body = "H4sIAAAAAAAA/2NggAAAad8iZQgAAA";
  EXPECT_EQ(tig::decode_solution(R"( "H4sIAAAAAAAA\/2NggAAAad8iZQgAAAA=")"), Partition{});
  for (const char* end : {"B=\"", "A==\"", "A= \"", "A=\" x", "A=\"\"", "A=", "A=====\""})
    EXPECT_THROW(tig::decode_solution(concat('"', body, end)), FormatError) << end;
  EXPECT_THROW(tig::decode_solution(concat('"', body, "A=\"", '\0')), FormatError);
  for (const char* whole : {"", "\"", "\"\"", "\"=\"", "\"====\""})
    EXPECT_THROW(tig::decode_solution(whole), FormatError) << whole;
}

TEST(TigSolution, ADamagedStringIsRefusedOrMeansTheSame) {
  Random random{1};
  Partition partition(300);
  for (auto& part : partition) part = random.below(64);
  const std::string whole = tig::encode_solution(partition);
  int refused = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::string damaged = whole;
    damaged[random.below(whole.size())] = static_cast<char>(random.below(256));
    try {
      EXPECT_EQ(tig::decode_solution(damaged), partition);
    } catch (const FormatError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 1900);
}

TEST(TigSolution, StopsUnpackingAtTheLimit) {
  const std::string bomb = tig::encode_solution(Partition(tig::max_payload_bytes / sizeof(hypergraph::PartId)));
  EXPECT_TRUE(matches(error_of<FormatError>([&] { tig::decode_solution(bomb); }),
                      because(ErrorCode::limit_exceeded, "payload", "16777216")));
}

TEST(TigBundle, HalvesTheMiddleTwoTowardZero) {
  using Qualities = std::vector<std::int64_t>;
  EXPECT_EQ(tig::bundle_median(Qualities{9, 1, 5}), 5);
  EXPECT_EQ(tig::bundle_median(Qualities{9, 2, 1, 5}), 3);
  EXPECT_EQ(tig::bundle_median(Qualities{-9, -2, -1, -5}), -3);
}

}  // namespace
}  // namespace seedjudge::test
