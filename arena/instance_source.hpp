#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "challenges/any_challenge.hpp"

namespace seedjudge {

/// An instance as the user names it: by a track and perhaps a seed, or by files and a track of parameters.
struct InstanceRequest {
  const AnyChallenge& challenge;
  Settings track;
  std::optional<Seed> seed;
  std::optional<std::uint64_t> nonce;
  std::vector<std::filesystem::path> inputs;
};

/// A request that has passed every check that costs nothing.
class InstanceSource {
 public:
  /// Throws InputError.
  explicit InstanceSource(InstanceRequest request);

  [[nodiscard]] const InstanceRequest& request() const { return request_; }
  [[nodiscard]] bool is_generated() const { return request_.inputs.empty(); }
  /// Every file that `make` reads.
  [[nodiscard]] std::vector<std::filesystem::path> files() const;
  /// Follows one way from the seed and nonce. A request without a seed counts as having the seed "0".
  [[nodiscard]] Seed solver_seed() const;

  /// The same request `steps` nonces on. One without a nonce is followed by nonce 1.
  [[nodiscard]] InstanceSource later(std::uint64_t steps) const;

  [[nodiscard]] AnyInstance make(const Context& context) const;

 private:
  [[nodiscard]] Seed with_nonce(const Seed& seed) const;
  [[nodiscard]] std::optional<Seed> instance_seed() const;

  InstanceRequest request_;
};

}  // namespace seedjudge
