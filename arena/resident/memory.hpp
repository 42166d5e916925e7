#pragma once

#include <memory>

#include "common/files/descriptor.hpp"
#include "common/gpu/device.hpp"
#include "common/system/memory.hpp"
#include "common/system/threads.hpp"

// The memory in which arrays pass between the judge and a resident solver. Every failure is a MachineError.
namespace seedjudge::resident {

/// Bytes on the host or on the device.
using Block = Array<std::byte>;

/// A block that another process can map through the descriptor.
struct SharedBlock {
  Block block;
  Descriptor descriptor;
};

/// The judge's side.
class JudgeMemory {
 public:
  virtual ~JudgeMemory() = default;

  /// It has at least `bytes`, all zero.
  [[nodiscard]] virtual SharedBlock make_shared(std::size_t bytes) const = 0;
  [[nodiscard]] virtual Block make_private(std::size_t bytes) const = 0;
  /// Sets it to zero. It is complete only after `wait`.
  virtual void clear(const Block& block) const = 0;
  /// How much to set aside for an array whose size is not yet known.
  [[nodiscard]] virtual std::size_t most_reserved() const = 0;
  /// The same bytes in this memory, out of every solver's reach.
  [[nodiscard]] virtual Array<const std::byte> stage(const Array<const std::byte>& host) const = 0;

  /// Either place may also be on the host. The copy is complete only after `wait`.
  virtual void copy(std::byte* to, std::span<const std::byte> from, ThreadPool& threads) const = 0;
  virtual void wait() const = 0;
};

/// The solver's side.
class SolverMemory {
 public:
  virtual ~SolverMemory() = default;

  [[nodiscard]] virtual Block map(const Descriptor& shared, std::size_t bytes) const = 0;
  [[nodiscard]] virtual void* stream() const { return nullptr; }
  /// Has the GPU turn to this process. That takes over 0.1 ms, during which the solver's host code can run.
  virtual void claim_device() const {}
  /// Waits for all that the solver has started on the device.
  virtual void wait() const {}
};

/// On a GPU, the judge uses the calling thread's current one, and a solver the first that it sees.
std::unique_ptr<JudgeMemory> make_judge_memory(Device device);
std::unique_ptr<SolverMemory> make_solver_memory(Device device);

/// A copy within the host's memory, shared among the threads if it is large.
void copy_on_host(std::byte* to, std::span<const std::byte> from, ThreadPool& threads);

}  // namespace seedjudge::resident
