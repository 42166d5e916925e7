#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <fstream>
#include <functional>
#include <nlohmann/json.hpp>

#include "challenges/hypergraph/files/formats.hpp"
#include "challenges/hypergraph/generator/sample.hpp"
#include "common/hashing/sha256.hpp"
#include "common/random.hpp"
#include "common/text.hpp"
#include "tests/support/scratch.hpp"

// golden.json was recorded from TIG's generator on an H200.
namespace seedjudge::hypergraph {

using Form = std::function<Sample(const Recipe&)>;

inline nlohmann::json read_json(const std::string& name) {
  return nlohmann::json::parse(std::ifstream{"tests/challenges/hypergraph/generator/" + name});
}

template <class Contiguous>
std::string hash_of(const Contiguous& values) {
  return Sha256{}.add_array(values).finish().hex();
}

inline std::string hmetis_text(const Hypergraph& graph) {
  const test::Scratch scratch;
  write_hmetis(graph, scratch / "graph.hgr");
  return scratch.read("graph.hgr");
}

inline IdLists sorted_pins(const Sample& sample) {
  return sample.pins.transposed(sample.pins.size()).transposed(sample.pins.size());
}

/// What golden.json records of an instance.
inline nlohmann::json fingerprint(const Recipe& recipe, const Sample& sample, const SeededHypergraph& instance) {
  std::vector<std::uint32_t> sizes;
  sizes.reserve(recipe.size);
  for (EdgeId edge = 0; edge < recipe.size; ++edge) sizes.push_back(sample.pins[edge].size());
  const Hypergraph& graph = instance.graph;
  return {{"level_weights", std::bit_cast<std::array<std::uint32_t, level_count>>(recipe.level_weights)},
          {"weights", hash_of(std::vector<float>(sample.node_weights.begin(), sample.node_weights.end()))},
          {"sizes", hash_of(sizes)},
          {"raw_pins", hash_of(sorted_pins(sample).ids)},
          {"num_nodes", graph.node_count()},
          {"pins", graph.pin_count()},
          {"offsets", hash_of(graph.pins.offsets)},
          {"edge_pins", hash_of(graph.pins.ids)},
          {"baseline_partition", hash_of(instance.baseline_partition)},
          {"baseline", instance.baseline_km1()},
          {"hgr_sha256", hash_of(hmetis_text(graph))}};
}

/// Checks a form of the generator against every golden instance of up to `most_edges` edges.
inline void expect_golden(EdgeId most_edges, const Form& sample_of) {
  const nlohmann::json instances = read_json("golden.json");
  ASSERT_EQ(instances.size(), 27U);
  ThreadPool threads{2};
  for (const nlohmann::json& golden : instances) {
    const EdgeId edges = golden["n_h_edges"];
    if (edges > most_edges) continue;
    const Recipe recipe{Seed::from_text(golden["seed"].get<std::string>()), edges};
    const Sample sample = sample_of(recipe);
    const nlohmann::json found = fingerprint(recipe, sample, finish_instance(recipe, sample.pins, threads));
    for (const auto& field : found.items())
      EXPECT_EQ(field.value().dump(), golden[field.key()].dump())
          << field.key() << " of " << edges << '/' << golden["i"];
  }
}

/// Checks forms against the reference on fresh seeds, at sizes that leave ragged groups, chunks and batches. In the
/// small ones, groups are often barely larger than their edges.
inline void expect_like_reference(const std::vector<Form>& forms) {
  Random random{2026};
  for (unsigned trial = 0; trial < 150; ++trial) {
    const EdgeId edges = min_seeded_edges + random.below(trial % 15 == 0 ? 8000 : 400);
    const Recipe recipe{Seed::from_text(concat("trial ", trial)), edges};
    const Sample expected = sample_reference(recipe, Progress::silent());
    for (std::size_t form = 0; form < forms.size(); ++form) {
      const Sample found = forms[form](recipe);
      ASSERT_TRUE(found.node_weights == expected.node_weights) << "form " << form << ", trial " << trial;
      ASSERT_TRUE(sorted_pins(found) == sorted_pins(expected)) << "form " << form << ", trial " << trial;
    }
  }
}

/// For one thread at a time.
struct RecordedProgress : Progress {
  void update(std::string_view /*activity*/, double fraction) override { fractions.push_back(fraction); }
  void warn(std::string_view message) override { warnings.emplace_back(message); }

  std::vector<double> fractions;
  std::vector<std::string> warnings;
};

/// An H100's, over all inputs of lg2, ex2 and rcp.
inline Checksums recorded_checksums() {
  const nlohmann::json recorded = read_json("checksums.json");
  Checksums sums;
  for (const char* function : {"lg2", "ex2", "rcp"})
    for (const nlohmann::json& sum : recorded[function])
      sums.push_back(std::stoull(sum.get<std::string>(), nullptr, 16));
  return sums;
}

}  // namespace seedjudge::hypergraph
