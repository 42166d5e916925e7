#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "challenges/challenge.hpp"
#include "common/text.hpp"
#include "contest/rules/instant.hpp"

namespace seedjudge::contest {

struct Input {
  std::filesystem::path file;
  Digest hash;
};

/// Instances come in cases. A case is one of the organiser's instances or, if there are none, the generated track.
struct InstanceSet {
  std::vector<std::vector<Input>> files;  ///< Of each case.
  /// How often each case is solved. A generated case has another instance each time, and the solver another seed.
  std::int64_t nonces = 0;

  [[nodiscard]] std::int64_t cases() const { return std::max<std::int64_t>(std::ssize(files), 1); }
  [[nodiscard]] std::int64_t size() const { return cases() * nonces; }
};

/// The seed of the public instances, which entrants can so make for themselves.
inline constexpr const char* public_seed = "public";

/// The kinds of machine that need no name.
inline constexpr std::string_view any_machine = "any";
inline constexpr std::string_view cpu_machine = "cpu";
inline constexpr std::string_view gpu_machine = "gpu";

/// How the workers judge an entry. Each round stores its own, so an edit of the rules never mixes unlike results.
struct Terms {
  std::string challenge;  ///< Its identity.
  int generator_version = 1;
  Ranking ranking = Ranking::quality;
  Better better = Better::more;
  std::string track;
  std::optional<Seed> seed;  ///< The organiser's own. Without it, the server draws one.
  InstanceSet hidden;
  InstanceSet shown;  ///< The public instances. They do not count, and the entrant gets their logs.
  Duration time_limit{};
  std::int64_t memory_limit = std::int64_t{4} << 30;
  Duration build_time = std::chrono::minutes{2};
  std::string machine{any_machine};
  std::optional<std::int64_t> recount_sample;

  /// The challenge and its generator's version, as a worker announces those that it has.
  [[nodiscard]] std::string generator() const { return concat(challenge, " version ", generator_version); }
};

/// One line of JSON, which is the same for equal terms. Of each file it keeps the hash and the name, but no folder.
std::string text_of(const Terms& terms);
/// Throws InputError.
Terms parse_terms(std::string_view text);

}  // namespace seedjudge::contest
