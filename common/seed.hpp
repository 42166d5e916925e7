#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "common/hashing/sha256.hpp"

namespace seedjudge {

/// 32 bytes from which an instance, or a solver's or verifier's random choices, follow.
class Seed {
 public:
  Seed() = default;
  explicit Seed(const Digest& value) : value_{value} {}

  /// 64 hex digits are the seed itself; any other text stands for its SHA-256.
  static Seed from_text(std::string_view text);
  /// A seed that nobody could have predicted.
  static Seed from_entropy();

  /// SHA-256 of "seedjudge/nonce/1", the seed, and the nonce as 8 little-endian bytes.
  [[nodiscard]] Seed with_nonce(std::uint64_t nonce) const;
  /// SHA-256 of "seedjudge/solver/1" and the seed. It is one-way, so a solver cannot rerun the generator.
  [[nodiscard]] Seed for_solver() const;

  /// Encrypts 16-byte blocks in place, under 2 GiB of them, with AES-128 and the first half of the seed for a key.
  void encrypt(std::span<std::byte> blocks) const;

  /// Little-endian 64-bit word 0 to 3.
  [[nodiscard]] std::uint64_t word(std::size_t index) const;
  [[nodiscard]] const std::array<std::uint8_t, 32>& bytes() const { return value_.bytes; }
  [[nodiscard]] std::string hex() const { return value_.hex(); }
  bool operator==(const Seed&) const = default;

 private:
  Digest value_;
};

}  // namespace seedjudge
