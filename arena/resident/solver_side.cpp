#include "arena/resident/solver_side.hpp"

#include <unistd.h>

#include <cstdio>

#include "arena/sandbox/session.hpp"

namespace seedjudge::resident {
namespace {

static_assert(Element{SEEDJUDGE_U8} == Element::u8 && Element{SEEDJUDGE_I32} == Element::i32 &&
              Element{SEEDJUDGE_U32} == Element::u32 && Element{SEEDJUDGE_I64} == Element::i64 &&
              Element{SEEDJUDGE_U64} == Element::u64 && Element{SEEDJUDGE_F32} == Element::f32 &&
              Element{SEEDJUDGE_F64} == Element::f64);

SolverSide& side_of(const seedjudge_call* call) { return *static_cast<SolverSide*>(const_cast<seedjudge_call*>(call)); }

/// Says why on standard error, and ends the process at once, as an exception must not pass through a solver's C code.
[[noreturn]] void end_process(const std::exception& cause) {
  std::fprintf(stderr, "%s\n", cause.what());
  std::fflush(nullptr);
  _exit(EXIT_FAILURE);
}

}  // namespace

void host(const std::vector<std::string>& arguments, const std::function<void(SolverSide&)>& serve) {
  try {
    Channel channel{sandbox::Session::socket_number, Channel::Side::solver};
    SolverSide side{channel, arguments.at(0) == name_of(Device::gpu) ? Device::gpu : Device::cpu};
    serve(side);
  } catch (const Breakdown& breakdown) {
    // If the judge has hung up, as it does under a profiler, that may yet write its data in an exit handler.
    if (breakdown.outcome != Outcome::crashed) end_process(breakdown);
  } catch (const std::exception& error) {
    end_process(error);
  }
  std::exit(EXIT_SUCCESS);
}

SolverSide::SolverSide(Channel& channel, Device device)
    : seedjudge_call{},
      channel_{channel},
      wait_{.spin = Seconds{device == Device::gpu ? 0.02 : 0.0003}},
      memory_{make_solver_memory(device)} {
  memory = device == Device::gpu ? SEEDJUDGE_DEVICE : SEEDJUDGE_HOST;
  stream = memory_->stream();
  allocate = [](const seedjudge_call* call, const char* name, std::uint32_t type, std::uint64_t size) -> void* {
    try {
      return side_of(call).allocate_array(name, type, size);
    } catch (const std::exception& error) {
      end_process(error);
    }
  };
  save = [](const seedjudge_call* call) {
    try {
      side_of(call).send_answer("save");
      side_of(call).channel_.receive(side_of(call).wait_);
    } catch (const std::exception& error) {
      end_process(error);
    }
  };
}

void SolverSide::serve(const Solve& solve, const std::function<void()>& prepare) {
  channel_.send(Message{"loaded"});
  for (bool is_ready = false;;) {
    Message message = channel_.receive(is_ready ? wait_ : Wait{});
    const std::string_view verb = message.take();
    is_ready = verb == "prepare";
    if (verb == "room") {
      take_room(message);
    } else if (verb == "prepare") {
      threads = message.take_number<std::uint32_t>();
      allocated_.clear();
      prepare();
      for (int rehearsal = 0; rehearsal < rehearsals; ++rehearsal) {
        memory_->claim_device();
        memory_->wait();
      }
      channel_.send(Message{"ready"});
    } else {
      memory_->claim_device();
      read_call(message);
      if (const auto cause = solve(*this)) {
        std::fflush(stdout);
        channel_.send(Message{"fail", *cause});
      } else {
        send_answer("answer");
      }
    }
  }
}

void SolverSide::take_room(Message& message) {
  Block& room = rooms_[std::string{message.take()}];
  room = memory_->map(channel_.take_descriptor(), message.take_number<std::size_t>());
}

void SolverSide::read_call(Message& message) {
  seed_digits_ = message.take();
  // This is `whole_seed().word(0)`, without the code for seeds, for which a library's host would need OpenSSL.
  seed = __builtin_bswap64(std::stoull(seed_digits_.substr(0, 2 * sizeof seed), nullptr, /*base=*/16));
  time_limit = message.take_number<double>();
  job_ = message.take_number<std::uint64_t>();
  arrays_.clear();
  parameters_.clear();
  settings_.clear();
  while (message.has_more()) {
    const std::string_view kind = message.take();
    const char* name = message.take().data();
    if (kind == "parameter") {
      parameters_.push_back({name, message.take_number<std::int64_t>()});
    } else if (kind == "setting") {
      settings_.push_back({name, message.take().data()});
    } else {
      const auto type = message.take_number<std::uint32_t>();
      const auto offset = message.take_number<std::size_t>();
      arrays_.push_back({name, rooms_[""].data() + offset, message.take_number<std::uint64_t>(), type});
    }
  }
  arrays = arrays_.data();
  array_count = arrays_.size();
  parameters = parameters_.data();
  parameter_count = parameters_.size();
  settings = settings_.data();
  setting_count = settings_.size();
}

void* SolverSide::allocate_array(const std::string& name, std::uint32_t type, std::uint64_t size) {
  allocated_[name] = {type, size};
  const auto room = rooms_.find(name);
  if (room == rooms_.end() || name.empty() || type >= element_names.size() ||
      size > room->second.size() / bytes_of(Element{type})) {
    // The judge ends this process if the request is wrong. Kernels may still be using the room that is replaced.
    std::fflush(stdout);
    memory_->wait();
    channel_.send(Message{"allocate", name, type, size});
    Message reply = channel_.receive(wait_);
    reply.take();
    take_room(reply);
  }
  return rooms_[name].data();
}

void SolverSide::send_answer(std::string_view verb) {
  Message message{verb};
  for (const auto& [name, array] : allocated_) message.add(name, array.type, array.size);
  memory_->wait();
  std::fflush(stdout);
  channel_.send(message);
}

}  // namespace seedjudge::resident
