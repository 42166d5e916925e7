#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <string>
#include <thread>

#include "common/files/descriptor.hpp"

namespace seedjudge::contest {

/// One who has connected. Whoever converses with them keeps the last two up to date.
struct Peer {
  Descriptor socket;  ///< It never blocks.
  std::string address;
  std::atomic<std::chrono::steady_clock::time_point> awaited_since = std::chrono::steady_clock::now();
  std::atomic<bool> uploading = false;
};

/// Gives each connection to a listening socket a thread of its own. When it is full, a newcomer takes the place of the
/// peer who has kept it waiting longest, and of one who is uploading only if all are. A dropped peer's socket is shut
/// down, as they all are at destruction.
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
