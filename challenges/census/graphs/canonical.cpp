#include "challenges/census/graphs/canonical.hpp"

#include <cmath>

// nauty's header uses C's spelling of `thread_local`. WORDSIZE and MAXN must match the library nautyW1.
#define _Thread_local thread_local  // NOLINT(bugprone-reserved-identifier)
#define WORDSIZE 32
#define MAXN WORDSIZE
#include <nauty/nauty.h>

static_assert(HAVE_TLS, "the class search calls nauty from many threads, so nauty must be built with --enable-tls");

namespace seedjudge::census {

Canonical canonical(const Graph& graph) {
  const int n = graph.vertices;
  // Stops the program if the library was not built as its header says, thread safety included.
  [[maybe_unused]] static const bool checked = (nauty_check(WORDSIZE, 1, max_vertices, NAUTYVERSIONID), true);

  std::array<setword, max_vertices> rows{};
  for (int v = 0; v < n; ++v)
    for (int u = 0; u < v; ++u)
      if (graph.joins(u, v)) {
        ADDONEEDGE(rows.data(), u, v, 1);
      }
  std::array<setword, max_vertices> relabelled{};
  std::array<int, max_vertices> labels{};
  std::array<int, max_vertices> cells{};
  std::array<int, max_vertices> orbits{};
  DEFAULTOPTIONS_GRAPH(options);
  options.getcanon = TRUE;
  statsblk statistics;
  densenauty(rows.data(), labels.data(), cells.data(), orbits.data(), &options, &statistics, 1, n, relabelled.data());

  Canonical result{.form = {.vertices = n}, .orbit = {}, .origin = {}, .labellings = 1};
  for (int v = 0; v < n; ++v) {
    result.orbit[v] = orbits[v];
    result.origin[v] = labels[v];
    result.labellings *= v + 1;
    for (int u = 0; u < v; ++u)
      if (ISELEMENT(&relabelled[v], u)) result.form.add({u, v});
  }
  // At most 16!, so the double rounds to the exact order.
  result.labellings /= std::llround(statistics.grpsize1 * std::pow(10.0, statistics.grpsize2));
  return result;
}

}  // namespace seedjudge::census
