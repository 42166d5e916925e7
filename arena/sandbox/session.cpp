#include "arena/sandbox/session.hpp"

#include <sys/socket.h>

namespace seedjudge::sandbox {

Session::Session(const Task& task)
    : attached_{task.isolation.under.has_value()},
      enclosure_{task, task.isolation.sandboxed && has_own_proc(), sockets_.writing.number()} {
  sockets_.writing = {};
  listener_ = std::jthread{[this] {
    while (!enclosure_.listen(Seconds{60})) continue;
    is_running_ = false;
  }};
  enclosure_.process().release();
}

Session::~Session() { kill(); }

void Session::kill(Outcome reason) {
  if (attached_)
    shutdown(socket().number(), SHUT_RDWR);
  else if (is_running_)
    enclosure_.stop(reason);
}

Ending Session::finish() {
  if (listener_.joinable()) listener_.join();
  return enclosure_.finish();
}

}  // namespace seedjudge::sandbox
