#pragma once

#include <map>
#include <utility>

#include "arena/resident/channel.hpp"
#include "arena/resident/memory.hpp"
#include "arena/save_history.hpp"
#include "challenges/arrays.hpp"
#include "common/error.hpp"

namespace seedjudge::resident {

/// What a solver is told besides the instance.
struct RoundTerms {
  Settings settings;
  Seed seed;
  std::optional<Seconds> time_limit;
  std::optional<Seconds> cutoff;  ///< When the judge stops waiting.
  std::uint64_t job = 0;          ///< The shards of one instance have the same number.
  bool keeps_saves = false;
  bool keeps_answer = true;  ///< Without it, a round gives only its time and its outcome.
};

/// How a round ended.
struct TimedRound {
  Outcome outcome = Outcome::answered;
  std::string failure;
  /// The answer or, after a time-out, the last one that was saved. It is in the judge's own host memory.
  std::optional<Arrays> answer;
  Seconds seconds{};
  std::vector<Message> remarks;
  SaveHistory<Arrays> history;
  std::string last_words;  ///< Why its process was about to exit, if it said so.

  /// Whether the solver's process can take another round.
  [[nodiscard]] bool ended_in_order() const { return outcome == Outcome::answered || outcome == Outcome::no_answer; }
};

/// Where its arrays lie in the GPU's memory can change a kernel's time by several percent. While this lives, the
/// solvers that this thread runs all get the same rooms, cleared. Only one of them may have a process at a time.
class CommonRooms {
 public:
  CommonRooms() : outer_{std::exchange(current_, this)} {}
  ~CommonRooms() { current_ = outer_; }
  CommonRooms(const CommonRooms&) = delete;
  CommonRooms& operator=(const CommonRooms&) = delete;

 private:
  friend class RoundTimer;

  static inline thread_local CommonRooms* current_ = nullptr;
  CommonRooms* outer_;
  std::map<std::string, SharedBlock> by_name_;
};

/// The judge's side of the protocol, which trusts nothing that the other side sends or writes.
///
/// The clock starts before the first byte of the instance, or any of its sizes, is where the solver can see it. It
/// stops when the answer has been copied to memory that the solver cannot reach. So whatever a solver does early or
/// late can gain it at most those two copies.
class RoundTimer {
 public:
  /// An answer's arrays may take `largest_answer` bytes together.
  RoundTimer(int socket, Device memory, std::uint64_t largest_answer = UINT64_MAX);

  /// Gives the cause if the solver says that it cannot be loaded. Throws Breakdown.
  std::optional<InputError> await_loading(Seconds limit, Progress& progress);
  /// Makes room for the instance and its answer, off the clock, and waits until the solver is ready. Throws Breakdown.
  void prepare(const InstanceView& view, const Context& context);
  /// Times the instance that was prepared.
  TimedRound time(const InstanceView& view, const RoundTerms& terms, const Context& context);

 private:
  /// The memory for one array of the answer.
  struct Room {
    Block shared;
    Block kept;  ///< The judge's own copy.
  };
  /// One array of the instance.
  struct Placed {
    Array<const std::byte> staged;  ///< Empty if an earlier array has the same memory.
    std::size_t offset = 0;
  };

  Block share(const std::string& name, std::size_t bytes, CommonRooms* common);
  void make_room(const std::string& name, std::size_t bytes, CommonRooms* common);
  void rehearse(ThreadPool& threads) const;
  void grow_room(Message& request, const InstanceView& view);
  void require_small_enough(std::uint64_t answer_bytes) const;
  [[nodiscard]] Message solve_message(const Arrays& data, const RoundTerms& terms) const;
  void converse(const InstanceView& view, const RoundTerms& terms, const Context& context, const Stopwatch& clock,
                TimedRound& round);
  Arrays keep_answer(Message& message, const InstanceView& view, ThreadPool& threads);
  [[nodiscard]] Arrays fetch(Arrays kept, ThreadPool& threads) const;

  Channel channel_;
  Device device_;
  std::uint64_t largest_answer_;
  Seconds spin_;
  std::unique_ptr<JudgeMemory> memory_;
  Block instance_room_;
  std::vector<Placed> placed_;
  std::map<std::string, Room, std::less<>> rooms_;
};

}  // namespace seedjudge::resident
