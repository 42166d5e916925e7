#pragma once

#include <memory>

#include "solvers/hypergraph/phases.hpp"

// Heavy-edge clustering and contraction. Both devices give the same bytes.
namespace seedjudge::hypergraph {

/// Merges the nodes that have one leader. A leader leads itself.
Contraction contract(const Hypergraph& graph, const std::vector<NodeId>& leaders, ThreadPool& threads);

class CpuCoarsener final : public Coarsener {
 public:
  explicit CpuCoarsener(ThreadPool& threads) : threads_{threads} {}
  [[nodiscard]] Contraction coarsen(const Hypergraph& graph, const ClusterLimits& limits,
                                    std::uint64_t seed) const override;

 private:
  ThreadPool& threads_;
};

#if SEEDJUDGE_HAS_CUDA
class GpuCoarsener final : public Coarsener {
 public:
  [[nodiscard]] Contraction coarsen(const Hypergraph& graph, const ClusterLimits& limits,
                                    std::uint64_t seed) const override;
};
#endif

/// The one for the context's device.
inline std::unique_ptr<Coarsener> make_coarsener(const Context& context) {
#if SEEDJUDGE_HAS_CUDA
  if (context.device == Device::gpu) return std::make_unique<GpuCoarsener>();
#endif
  return std::make_unique<CpuCoarsener>(context.threads);
}

}  // namespace seedjudge::hypergraph
