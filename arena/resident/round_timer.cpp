#include "arena/resident/round_timer.hpp"

#include <algorithm>

#include "common/text/format.hpp"

namespace seedjudge::resident {
namespace {

constexpr std::size_t array_alignment = 256;
constexpr std::size_t most_remarks = 100;
constexpr Seconds time_to_get_ready{30};

/// An array of the answer, as the solver declares it.
struct Declared {
  std::string name;
  Element type;
  std::size_t bytes;
};

Declared take_declared(Message& message, const InstanceView& view) {
  const std::string_view name = message.take();
  const auto type = message.take_number<std::uint32_t>();
  const auto size = message.take_number<std::uint64_t>();
  const auto known = std::ranges::find(view.answer, name, &AnswerArray::name);
  if (known == view.answer.end()) {
    std::vector<std::string> names;
    names.reserve(view.answer.size());
    for (const AnswerArray& array : view.answer) names.push_back(array.name);
    throw_garbled(unknown_name("answer array", name.substr(0, 100), names));
  }
  if (type >= element_names.size()) throw_garbled(formatted("'{}' has the unknown type {}", name, type));
  if (size > known->most)
    throw_garbled(formatted("'{}' has {} elements; no right answer has more than {}", name, size, known->most));
  return {known->name, Element{type}, size * bytes_of(Element{type})};
}

std::string cause_in(Message& message) {
  constexpr std::size_t longest = 2000;
  return printable(message.take().substr(0, longest), /*kept=*/"\n");
}

[[noreturn]] void throw_out_of_turn(std::string_view verb) {
  throw_garbled(formatted("the solver sent {} out of turn", quote(verb)));
}

}  // namespace

// A solver on the host needs the core that the judge would spin on.
RoundTimer::RoundTimer(int socket, Device memory, std::uint64_t largest_answer)
    : channel_{socket, Channel::Side::judge},
      device_{memory},
      largest_answer_{largest_answer},
      spin_{memory == Device::gpu ? 0.02 : 0.0002},
      memory_{make_judge_memory(memory)} {}

std::optional<InputError> RoundTimer::await_loading(Seconds limit, Progress& progress) {
  Message message = channel_.receive({.limit = limit, .progress = progress});
  const std::string_view verb = message.take();
  if (verb == "unfit") {
    const ErrorCode code = code_named(message.take()).value_or(ErrorCode::solver_failed);
    return InputError{code, cause_in(message)};
  }
  if (verb != "loaded") throw_out_of_turn(verb);
  return std::nullopt;
}

Block RoundTimer::share(const std::string& name, std::size_t bytes, CommonRooms* common) {
  SharedBlock own;
  SharedBlock& shared = common != nullptr ? common->by_name_[name] : own;
  if (shared.block.size() > bytes) {
    memory_->clear(shared.block);
    memory_->wait();
  } else {
    shared = {};
    // Instances of one track differ a little in size. The spare eighth lets them use the same room.
    shared = memory_->make_shared(bytes + bytes / 8);
  }
  channel_.send(Message{"room", name, shared.block.size()}, shared.descriptor);
  return shared.block;
}

void RoundTimer::make_room(const std::string& name, std::size_t bytes, CommonRooms* common) {
  rooms_.erase(name);
  const Block shared = share(name, bytes, common);
  rooms_[name] = {shared, memory_->make_private(shared.size())};
}

void RoundTimer::require_small_enough(std::uint64_t answer_bytes) const {
  if (answer_bytes > largest_answer_)
    throw Breakdown{Outcome::too_much_output, formatted("the answer passed the limit of {} bytes", largest_answer_)};
}

void RoundTimer::grow_room(Message& request, const InstanceView& view) try {
  const Declared array = take_declared(request, view);
  // Rooms only grow, so a solver cannot make the judge allocate without end.
  if (array.bytes <= rooms_.at(array.name).shared.size()) throw_out_of_turn("allocate");
  require_small_enough(array.bytes);
  // The room and the judge's two copies cost nothing until they are touched, and then it is too late to refuse.
  if (device_ == Device::cpu) require_memory(3 * array.bytes, "the solver's answer");
  // A room whose size a solver has chosen must not outlive it, and take memory from its rivals.
  make_room(array.name, array.bytes, /*common=*/nullptr);
} catch (const MachineError& error) {
  throw Breakdown{Outcome::out_of_memory, error.what()};
}

void RoundTimer::prepare(const InstanceView& view, const Context& context) {
  const std::vector<NamedArray>& arrays = view.data.arrays;
  placed_.clear();
  std::size_t end = 0;
  for (const NamedArray& array : arrays) {
    const auto first = std::ranges::find_if(arrays, [&](const NamedArray& other) {
      return other.bytes.data() == array.bytes.data() && other.bytes.size() == array.bytes.size();
    });
    if (&*first != &array) {
      placed_.push_back({.offset = placed_[first - arrays.begin()].offset});
      continue;
    }
    placed_.push_back({memory_->stage(array.bytes), end});
    end += divide_up(array.bytes.size(), array_alignment) * array_alignment;
  }
  CommonRooms* common = device_ == Device::gpu ? CommonRooms::current_ : nullptr;
  if (instance_room_.size() <= end) {
    instance_room_ = {};
    instance_room_ = share("", end, common);
  }
  for (const AnswerArray& array : view.answer) {
    const std::size_t bytes = std::min({array.most * bytes_of(array.type), memory_->most_reserved(), largest_answer_});
    if (const auto room = rooms_.find(array.name); room == rooms_.end() || room->second.shared.size() < bytes)
      make_room(array.name, bytes, common);
  }
  memory_->wait();
  channel_.send(Message{"prepare", context.threads.size()});
  Message reply = channel_.receive({time_to_get_ready, spin_, context.progress});
  if (const std::string_view verb = reply.take(); verb != "ready") throw_out_of_turn(verb);
  if (device_ == Device::gpu) rehearse(context.threads);
}

/// It also takes the GPU back from the solver, which would otherwise happen on the clock.
void RoundTimer::rehearse(ThreadPool& threads) const {
  constexpr std::size_t page = 4096;
  const Room& room = rooms_.begin()->second;
  for (int rehearsal = 0; rehearsal < rehearsals; ++rehearsal) {
    memory_->copy(room.kept.data(), room.shared.first(page), threads);
    memory_->wait();
  }
}

Message RoundTimer::solve_message(const Arrays& data, const RoundTerms& terms) const {
  Message message{"solve", terms.seed.hex(), shortest_text(terms.time_limit.value_or(Seconds{0}).count()), terms.job};
  for (std::size_t at = 0; at < data.arrays.size(); ++at) {
    const NamedArray& array = data.arrays[at];
    message.add("array", array.name, static_cast<unsigned>(array.type), placed_[at].offset, array.size());
  }
  for (const auto& [name, value] : data.parameters) message.add("parameter", name, value);
  for (const auto& [name, value] : terms.settings.values()) message.add("setting", name, value);
  return message;
}

TimedRound RoundTimer::time(const InstanceView& view, const RoundTerms& terms, const Context& context) {
  const Message solve = solve_message(view.data, terms);
  TimedRound round;
  const Stopwatch clock;
  try {
    for (const Placed& array : placed_)
      memory_->copy(instance_room_.data() + array.offset, array.staged, context.threads);
    memory_->wait();
    channel_.send(solve);
    converse(view, terms, context, clock, round);
  } catch (const Breakdown& breakdown) {
    round.seconds = clock.elapsed();
    round.outcome = breakdown.outcome;
    round.failure = breakdown.what();
  }
  if (round.outcome != Outcome::answered && round.outcome != Outcome::timed_out) round.answer.reset();
  placed_.clear();
  return round;
}

void RoundTimer::converse(const InstanceView& view, const RoundTerms& terms, const Context& context,
                          const Stopwatch& clock, TimedRound& round) {
  for (const Stopwatch solving;;) {
    Wait wait{.spin = spin_, .progress = context.progress};
    if (terms.cutoff) wait.limit = *terms.cutoff - solving.elapsed();
    Message message = channel_.receive(wait);
    const std::string_view verb = message.take();
    if (verb == "answer") {
      Arrays kept = keep_answer(message, view, context.threads);
      round.seconds = clock.elapsed();
      if (terms.keeps_answer) round.answer = fetch(std::move(kept), context.threads);
      return;
    }
    if (verb == "fail") {
      round.seconds = clock.elapsed();
      round.outcome = Outcome::no_answer;
      round.failure = cause_in(message);
      return;
    }
    if (verb == "save") {
      round.answer = fetch(keep_answer(message, view, context.threads), context.threads);
      std::size_t bytes = 0;
      for (const NamedArray& array : round.answer->arrays) bytes += array.bytes.size();
      if (terms.keeps_saves) round.history.add(clock.elapsed(), *round.answer, bytes);
      channel_.send(Message{"saved"});
    } else if (verb == "allocate") {
      grow_room(message, view);
    } else if (verb == "dying") {
      round.last_words = cause_in(message);
    } else if (verb == "remark" && round.remarks.size() < most_remarks) {
      round.remarks.push_back(std::move(message));
    } else if (verb != "remark") {
      throw_out_of_turn(verb);
    }
    if (terms.cutoff && solving.elapsed() >= *terms.cutoff) throw Breakdown{Outcome::timed_out, "time is up"};
    context.progress.heartbeat();
  }
}

Arrays RoundTimer::keep_answer(Message& message, const InstanceView& view, ThreadPool& threads) {
  Arrays kept;
  std::uint64_t bytes = 0;
  while (message.has_more()) {
    const Declared array = take_declared(message, view);
    const Room& room = rooms_.at(array.name);
    if (kept.has(array.name)) throw_garbled(formatted("the answer has '{}' twice", array.name));
    if (array.bytes > room.shared.size())
      throw_garbled(formatted("'{}' is longer than the room that was allocated for it", array.name));
    require_small_enough(bytes += array.bytes);
    kept.arrays.push_back({array.name, array.type, room.kept.prefix(array.bytes)});
  }
  for (const NamedArray& array : kept.arrays) {
    const Room& room = rooms_.at(array.name);
    memory_->copy(room.kept.data(), room.shared.first(array.bytes.size()), threads);
  }
  memory_->wait();
  return kept;
}

Arrays RoundTimer::fetch(Arrays kept, ThreadPool& threads) const try {
  for (NamedArray& array : kept.arrays) {
    require_memory(array.bytes.size(), "the solver's answer");
    const Block own(array.bytes.size());
    memory_->copy(own.data(), array.bytes, threads);
    memory_->wait();
    array.bytes = own;
  }
  return kept;
} catch (const MachineError& error) {
  if (error.code != ErrorCode::out_of_memory) throw;
  throw Breakdown{Outcome::out_of_memory, error.what()};
}

}  // namespace seedjudge::resident
