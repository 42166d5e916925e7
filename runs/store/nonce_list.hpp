#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace seedjudge::runs {

inline constexpr std::uint64_t max_units = 10'000'000;
/// The most comma-separated parts that a list of nonces may have.
inline constexpr std::size_t max_nonce_ranges = 10'000;

/// Some nonces, in rising order. There is at least one.
class NonceList {
 public:
  NonceList(std::uint64_t first, std::uint64_t count) : ranges_{{first, count, 0}} {}
  /// Reads "1,5,10..19", in any order. Throws InputError, also for a nonce that is given twice.
  static NonceList parse(std::string_view text);

  [[nodiscard]] std::uint64_t size() const { return ranges_.back().index + ranges_.back().count; }
  [[nodiscard]] bool has_gaps() const { return ranges_.size() > 1; }
  [[nodiscard]] std::uint64_t at(std::uint64_t index) const;
  [[nodiscard]] std::optional<std::uint64_t> index_of(std::uint64_t nonce) const;
  /// The canonical text of these nonces. A list without gaps is "FIRST..LAST".
  [[nodiscard]] std::string text() const;

 private:
  struct Range {
    std::uint64_t first;
    std::uint64_t count;
    std::uint64_t index;  ///< The index of its first nonce in the list.
  };

  NonceList() = default;

  std::vector<Range> ranges_;
};

}  // namespace seedjudge::runs
