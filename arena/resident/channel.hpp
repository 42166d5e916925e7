#pragma once

#include <chrono>
#include <deque>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "arena/outcome.hpp"
#include "common/files/descriptor.hpp"
#include "common/progress.hpp"
#include "common/system/clock.hpp"
#include "common/text.hpp"
#include "common/text/user_text.hpp"

// The messages between the judge and a resident solver's process. A message is its length, as 32 bits, and then words
// that each end in a zero byte. The first word is the verb. host.py speaks the same protocol.
//
//   from the solver's process          from the judge
//   loaded | unfit CODE CAUSE
//                                      room NAME BYTES, with a descriptor; the instance's room has no name
//                                      prepare THREADS
//   ready
//                                      solve SEED TIME_LIMIT JOB, and then any number of
//                                        array NAME TYPE OFFSET SIZE | parameter NAME VALUE | setting NAME VALUE
//   allocate NAME TYPE SIZE            room NAME BYTES
//   save (NAME TYPE SIZE)...           saved
//   remark WORD...
//   answer (NAME TYPE SIZE)... | fail CAUSE
//   dying CAUSE, before it exits
namespace seedjudge::resident {

/// Between rounds the driver's code and data leave the CPU's caches, and reloading them takes tens of microseconds,
/// never the same. So each side makes its calls to the driver this many times just before the clock starts.
inline constexpr int rehearsals = 2;

/// The other side has hung up (`crashed`), is late (`timed_out`), or has broken the protocol (`garbled_answer`).
struct Breakdown : std::runtime_error {
  Breakdown(Outcome kind, const std::string& cause) : runtime_error{cause}, outcome{kind} {}

  Outcome outcome;
};

[[noreturn]] void throw_garbled(const std::string& cause);

/// Words that are added at the end, and taken from the front. Taking throws Breakdown.
class Message {
 public:
  template <class... Words>
  explicit Message(const Words&... words) {
    add(words...);
  }

  template <class... Words>
  void add(const Words&... words) {
    (add_word(concat(words)), ...);
  }
  [[nodiscard]] bool has_more() const { return taken_ < bytes_.size(); }
  /// The word lives as long as the message, and ends in a zero byte.
  std::string_view take();
  template <class Number>
  Number take_number() {
    const std::string_view word = take();
    if (const auto number = parse_number<Number>(word)) return *number;
    throw_garbled(quote(word) + " stands in place of a number");
  }

 private:
  friend class Channel;
  void add_word(std::string_view word);

  std::string bytes_;
  std::size_t taken_ = 0;
};

/// How to wait for a message.
struct Wait {
  std::optional<Seconds> limit;
  /// Waking from sleep takes tens of microseconds, so the channel is watched without a pause for this long first.
  Seconds spin{};
  Progress& progress = Progress::silent();
};

/// One end of a stream socket, which it does not own. Every failure is a Breakdown.
class Channel {
 public:
  enum class Side { judge, solver };
  static constexpr std::uint32_t max_message_bytes = 1 << 20;

  /// The judge's end never waits to send, and takes no descriptors.
  Channel(int socket, Side side) : socket_{socket}, side_{side} {}

  void send(const Message& message, const Descriptor& attached = {}) const;
  Message receive(const Wait& wait = {});
  /// The oldest of those that came with messages.
  Descriptor take_descriptor();

 private:
  /// Returns whether there was anything to read.
  bool read_some();

  int socket_;
  Side side_;
  std::string received_;
  std::deque<Descriptor> descriptors_;
};

}  // namespace seedjudge::resident
