#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <string>
#include <thread>

#include "common/files/descriptor.hpp"

namespace seedjudge::contest {

/// A connected client. The code that serves it keeps the last two members up to date.
struct Peer {
  Descriptor socket;  ///< It is non-blocking.
  std::string address;
  std::atomic<std::chrono::steady_clock::time_point> awaited_since = std::chrono::steady_clock::now();
  std::atomic<bool> uploading = false;
};

/// Serves each connection to a listening socket on its own thread. At the limit, a new connection evicts the peer that
/// has kept the server waiting longest, and one that is uploading only if all are. An evicted peer's socket is shut
/// down, as all sockets are on destruction.
class Acceptor {
 public:
  using Converse = std::function<void(Peer&)>;

  /// What `converse` throws is logged.
  Acceptor(Descriptor listener, std::size_t most_peers, Converse converse);

 private:
  void accept_until(const std::stop_token& stop) const;

  Descriptor listener_;
  std::size_t most_peers_;
  Converse converse_;
  std::jthread thread_;
};

/// How many open files a server needs for that many peers.
std::size_t descriptors_for(std::size_t peers);
/// How many of `wanted` peers fit within this process's limit on open files.
std::size_t affordable_peers(std::size_t wanted);

}  // namespace seedjudge::contest
