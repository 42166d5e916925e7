#include "challenges/arrays.hpp"
#include "challenges/hypergraph/challenge.hpp"

namespace seedjudge::hypergraph {
namespace {

class Views final : public ArrayViews {
 public:
  [[nodiscard]] InstanceView view(const AnyInstance& instance) const override {
    const Hypergraph& graph = instance.as<Instance>().graph;
    const Rules& rules = instance.as<Instance>().rules;
    Arrays data{{{"nodes", graph.node_count()},
                 {"edges", graph.edge_count()},
                 {"parts", rules.parts},
                 {"objective", rules.objective == Objective::cut},
                 {"weight_kinds", graph.weight_kinds()}}};
    std::vector<Weight> node_weights;
    std::vector<Weight> least;
    std::vector<Weight> most;
    for (WeightKind kind = 0; kind < graph.weight_kinds(); ++kind) {
      node_weights.insert(node_weights.end(), graph.node_weights_of(kind).begin(), graph.node_weights_of(kind).end());
      for (PartId part = 0; part < rules.parts; ++part) {
        least.push_back(rules.limits(part, kind).least);
        most.push_back(rules.limits(part, kind).most);
      }
    }
    data.add_view("edge_offsets", Element::i32, graph.pins.offsets);
    data.add_view("pins", Element::i32, graph.pins.ids);
    data.add_view("node_offsets", Element::i32, graph.incident.offsets);
    data.add_view("incident_edges", Element::i32, graph.incident.ids);
    data.add("node_weights", std::move(node_weights));
    data.add_view("edge_weights", Element::i64, graph.edge_weights);
    data.add("min_part_weights", std::move(least));
    data.add("max_part_weights", std::move(most));
    data.add_view("fixed", Element::i32, rules.fixed);
    return {data, {{"partition", Element::i32, graph.node_count()}}, {data.fingerprint({"edge_offsets", "pins"})}};
  }

  [[nodiscard]] AnySolution to_solution(const AnyInstance& instance, const Arrays& answer) const override {
    const auto parts = answer.integers<PartId>("partition", instance.as<Instance>().graph.node_count());
    return AnySolution::holding(Partition{parts.begin(), parts.end()});
  }

  [[nodiscard]] AnyInstance to_instance(const Arrays& data) const override {
    Instance instance{
        .graph = {.pins = {data.copy_of<std::uint32_t>("edge_offsets"), data.copy_of<NodeId>("pins")},
                  .incident = {data.copy_of<std::uint32_t>("node_offsets"), data.copy_of<EdgeId>("incident_edges")},
                  .edge_weights = data.copy_of<Weight>("edge_weights")},
        .rules = {.parts = static_cast<PartId>(data.parameter("parts")),
                  .objective = data.parameter("objective") != 0 ? Objective::cut : Objective::km1,
                  .fixed = data.copy_of<PartId>("fixed")}};
    Hypergraph& graph = instance.graph;
    const Weight* weights = data["node_weights"].as<Weight>().data();
    for (std::int64_t kind = 0; kind < data.parameter("weight_kinds"); ++kind, weights += graph.node_count())
      (kind == 0 ? graph.node_weights : graph.further_node_weights.emplace_back()) =
          std::vector<Weight>(weights, weights + graph.node_count());
    const auto least = data["min_part_weights"].as<Weight>();
    const auto most = data["max_part_weights"].as<Weight>();
    std::vector<WeightLimits> limits(least.size());
    for (std::size_t at = 0; at < limits.size(); ++at) limits[at] = {least[at], most[at]};
    instance.rules.set_limits(std::move(limits));
    return AnyInstance::holding(std::move(instance));
  }

  [[nodiscard]] Arrays to_answer(const AnyInstance& /*instance*/, const AnySolution& solution) const override {
    Arrays answer;
    answer.add_view("partition", Element::u32, solution.as<Partition>());
    return answer;
  }
};

}  // namespace

const ArrayViews& Partitioning::array_views() {
  static const Views views;
  return views;
}

}  // namespace seedjudge::hypergraph
