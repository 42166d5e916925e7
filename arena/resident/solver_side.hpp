#pragma once

#include <functional>
#include <map>

#include "arena/resident/channel.hpp"
#include "arena/resident/memory.hpp"
#include "challenges/arrays.hpp"
#include "solvers/seedjudge.h"

namespace seedjudge::resident {

/// The side of the protocol that runs in the solver's process. It is the `seedjudge_call` that the solver gets.
class SolverSide : public seedjudge_call {
 public:
  /// It returns why it gives up, if it does.
  using Solve = std::function<std::optional<std::string>(SolverSide&)>;

  SolverSide(Channel& channel, Device device);

  /// Takes instances until the judge hangs up. `prepare` runs before each, off the clock.
  [[noreturn]] void serve(
      const Solve& solve, const std::function<void()>& prepare = [] {});

  /// What a linked solver gets besides the call.
  [[nodiscard]] Seed whole_seed() const { return Seed::from_text(seed_digits_); }
  [[nodiscard]] std::uint64_t job() const { return job_; }
  [[nodiscard]] Channel& channel() const { return channel_; }

 private:
  struct Allocated {
    std::uint32_t type;
    std::uint64_t size;
  };

  void take_room(Message& message);
  void read_call(Message& message);
  void* allocate_array(const std::string& name, std::uint32_t type, std::uint64_t size);
  void send_answer(std::string_view verb);

  Channel& channel_;
  Wait wait_;
  std::unique_ptr<SolverMemory> memory_;
  std::map<std::string, Block> rooms_;
  std::map<std::string, Allocated> allocated_;
  std::vector<seedjudge_array> arrays_;
  std::vector<seedjudge_parameter> parameters_;
  std::vector<seedjudge_setting> settings_;
  std::string seed_digits_;
  std::uint64_t job_ = 0;
};

/// The whole life of a solver's process, whose first argument names its memory: "cpu" or "gpu".
[[noreturn]] void host(const std::vector<std::string>& arguments, const std::function<void(SolverSide&)>& serve);

}  // namespace seedjudge::resident
