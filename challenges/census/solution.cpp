#include "challenges/census/solution.hpp"

namespace seedjudge::census {

ClassList class_list_of(const ClassSearch& search, std::vector<ColouredGraph> graphs, bool is_labelled) {
  const int edges = graphs.empty() ? search.goal().least_edges : graphs.front().graph.edge_count();
  return {search.vertices, edges, std::move(graphs), is_labelled};
}

std::string digest_text(std::uint64_t digest) {
  std::string text(16, '0');
  for (auto digit = text.rbegin(); digest != 0; digest /= 16) *digit++ = "0123456789abcdef"[digest % 16];
  return text;
}

}  // namespace seedjudge::census
