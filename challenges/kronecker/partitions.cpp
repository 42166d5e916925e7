#include "challenges/kronecker/partitions.hpp"

#include <algorithm>
#include <mutex>

#include "common/random.hpp"
#include "common/text/format.hpp"

namespace seedjudge::kronecker {

Partition Partition::of(std::span<const int> parts) {
  Partition partition;
  for (std::size_t row = 0; row < parts.size(); ++row)
    partition.beads |= std::uint64_t{1} << (parts[row] + parts.size() - 1 - row);
  return partition;
}

std::vector<int> Partition::parts() const {
  std::vector<int> parts(rows());
  int below = 0;
  for (std::uint64_t rest = beads; rest != 0; rest &= rest - 1, ++below)
    parts[parts.size() - 1 - below] = std::countr_zero(rest) - below;
  return parts;
}

int Partition::size() const {
  int sum = 0;
  int below = 0;
  for (std::uint64_t rest = beads; rest != 0; rest &= rest - 1) sum += std::countr_zero(rest) - below++;
  return sum;
}

Partition Partition::conjugate() const {
  Partition mirrored;  // Conjugation reverses the bits and inverts them.
  for (std::uint64_t rest = beads; rest != 0; rest >>= 1) mirrored.beads = mirrored.beads << 1 | (~rest & 1);
  return mirrored;
}

std::string Partition::text() const {
  std::string text;
  for (const int part : parts()) text += formatted("{}{}", text.empty() ? "" : ",", part);
  return text;
}

std::string text_of(const Triple& triple) {
  return formatted("[{}] [{}] [{}]", triple[0].text(), triple[1].text(), triple[2].text());
}

const Partitions& Partitions::of(int n) {
  static std::array<Partitions, max_n + 1> lists;
  static std::array<std::once_flag, max_n + 1> listed;
  std::call_once(listed.at(n), [n] { lists[n].enumerate(n); });
  return lists[n];
}

void Partitions::enumerate(int n) {
  if (n == 0) emplace_back();
  for (int first = n; first > 0; --first)
    for (const Partition rest : of(n - first)) {
      const std::uint64_t bead = std::uint64_t{1} << (first + rest.rows());
      if (rest.beads < bead) push_back({rest.beads | bead});
    }

  constexpr std::uint16_t vacant = UINT16_MAX;
  slots_.assign(std::bit_ceil(4 * size()), vacant);
  for (std::size_t index = 0; index < size(); ++index) {
    std::size_t slot = home_of((*this)[index]);
    while (slots_[slot] != vacant) slot = (slot + 1) & (slots_.size() - 1);
    slots_[slot] = static_cast<std::uint16_t>(index);
  }
}

std::size_t Partitions::home_of(Partition partition) const {
  return (partition.beads * golden_gamma) >> (std::countl_zero(slots_.size()) + 1);
}

std::string decimal(Wide value) { return formatted("{}", value); }

}  // namespace seedjudge::kronecker
