#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "challenges/any_challenge.hpp"

namespace seedjudge {

/// An instance as the user names it: by a track and perhaps a seed, by files and a track of parameters, or in memory.
struct InstanceRequest {
  const AnyChallenge& challenge;
  Settings track;
  std::optional<Seed> seed;  ///< Unless the instance is generated, it only seeds the solver.
  std::optional<std::uint64_t> nonce;
  std::vector<std::filesystem::path> inputs;
  std::optional<AnyInstance> in_memory;  ///< In place of `track` and `inputs`. It is shared, and never copied.
};

/// An instance request that has passed every check that costs nothing. All seeds are derived here.
class InstanceSource {
 public:
  /// Throws InputError.
  explicit InstanceSource(InstanceRequest request);

  [[nodiscard]] const InstanceRequest& request() const { return request_; }
  [[nodiscard]] bool is_generated() const { return request_.inputs.empty() && !request_.in_memory; }
  /// Every file that `make` reads.
  [[nodiscard]] std::vector<std::filesystem::path> files() const;
  /// The size of the inputs, in which a pipe counts as empty.
  [[nodiscard]] double input_bytes() const;

  /// The same request with another seed or nonce. One that is not given stays as it is.
  [[nodiscard]] InstanceSource at(const std::optional<Seed>& seed, std::optional<std::uint64_t> nonce) const;

  /// A one-way function of the seed and nonce. A request without a seed counts as having the seed "0".
  [[nodiscard]] Seed solver_seed() const;
  [[nodiscard]] AnyInstance make(const Context& context) const;

 private:
  [[nodiscard]] Seed with_nonce(const Seed& seed) const;
  [[nodiscard]] std::optional<Seed> instance_seed() const;

  InstanceRequest request_;
};

/// The values of those settings that name a file to read.
std::vector<std::filesystem::path> files_named_in(const Settings& settings, std::span<const SettingSpec> specs);

}  // namespace seedjudge
