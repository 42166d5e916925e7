#include "arena/resident/channel.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cstring>

#include "common/text/format.hpp"

namespace seedjudge::resident {
namespace {

using Length = std::uint32_t;

/// The part of a message that carries one descriptor.
struct alignas(cmsghdr) Attachment {
  std::array<char, CMSG_SPACE(sizeof(int))> bytes{};

  void add_to(msghdr& header) {
    header.msg_control = bytes.data();
    header.msg_controllen = bytes.size();
  }
};

[[noreturn]] void throw_hung_up() { throw Breakdown{Outcome::crashed, "the solver closed its socket"}; }

}  // namespace

void throw_garbled(const std::string& cause) { throw Breakdown{Outcome::garbled_answer, cause}; }

void Message::add_word(std::string_view word) {
  bytes_ += word.substr(0, word.find('\0'));
  bytes_ += '\0';
}

std::string_view Message::take() {
  const std::size_t end = bytes_.find('\0', taken_);
  if (end == std::string::npos) throw_garbled("a message from the solver is cut short");
  const std::size_t begin = std::exchange(taken_, end + 1);
  return std::string_view{bytes_}.substr(begin, end - begin);
}

void Channel::send(const Message& message, const Descriptor& attached) const {
  auto length = static_cast<Length>(message.bytes_.size());
  std::array<iovec, 2> pieces{{{&length, sizeof length}, {const_cast<char*>(message.bytes_.data()), length}}};
  msghdr header{.msg_iov = pieces.data(), .msg_iovlen = pieces.size()};
  Attachment attachment;
  if (attached) {
    attachment.add_to(header);
    cmsghdr* rights = CMSG_FIRSTHDR(&header);
    *rights = {.cmsg_len = CMSG_LEN(sizeof(int)), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    const int number = attached.number();
    std::memcpy(CMSG_DATA(rights), &number, sizeof number);
  }
  const int flags = MSG_NOSIGNAL | (side_ == Side::judge ? MSG_DONTWAIT : 0);
  const ssize_t sent = TEMP_FAILURE_RETRY(sendmsg(socket_, &header, flags));
  if (sent < 0 && errno != EAGAIN) throw_hung_up();
  if (sent != static_cast<ssize_t>(sizeof length + length)) throw_garbled("the solver does not read its messages");
}

bool Channel::read_some() {
  std::array<char, 1 << 14> bytes;
  iovec piece{bytes.data(), bytes.size()};
  msghdr header{.msg_iov = &piece, .msg_iovlen = 1};
  Attachment attachment;
  if (side_ == Side::solver) attachment.add_to(header);
  const ssize_t count = TEMP_FAILURE_RETRY(recvmsg(socket_, &header, MSG_DONTWAIT | MSG_CMSG_CLOEXEC));
  if (count < 0 && errno == EAGAIN) return false;
  if (count <= 0) throw_hung_up();
  received_.append(bytes.data(), count);
  if (const cmsghdr* rights = CMSG_FIRSTHDR(&header)) {
    int number = -1;
    std::memcpy(&number, CMSG_DATA(rights), sizeof number);
    descriptors_.emplace_back(number);
  }
  return true;
}

Message Channel::receive(const Wait& wait) {
  constexpr Seconds longest_sleep{0.1};
  for (const Stopwatch stopwatch;;) {
    if (Length length = 0; received_.size() >= sizeof length) {
      std::memcpy(&length, received_.data(), sizeof length);
      if (length > max_message_bytes)
        throw_garbled(formatted("a message from the solver is past the limit of {} bytes", max_message_bytes));
      if (received_.size() >= sizeof length + length) {
        Message message;
        message.bytes_ = received_.substr(sizeof length, length);
        received_.erase(0, sizeof length + length);
        return message;
      }
    }
    const Seconds waited = stopwatch.elapsed();
    if (wait.limit && waited >= *wait.limit) throw Breakdown{Outcome::timed_out, "the solver did not reply in time"};
    if (read_some() || waited < wait.spin) continue;
    const Seconds sleep = wait.limit ? std::min(*wait.limit - waited, longest_sleep) : longest_sleep;
    const timespec span{0, std::chrono::duration_cast<std::chrono::nanoseconds>(sleep).count()};
    if (pollfd watched{socket_, POLLIN, 0}; ppoll(&watched, 1, &span, nullptr) == 0) wait.progress.heartbeat();
  }
}

Descriptor Channel::take_descriptor() {
  if (descriptors_.empty()) throw_garbled("a message lacks its descriptor");
  Descriptor oldest = std::move(descriptors_.front());
  descriptors_.pop_front();
  return oldest;
}

}  // namespace seedjudge::resident
