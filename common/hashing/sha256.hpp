#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

struct evp_md_ctx_st;

namespace seedjudge {

static_assert(std::endian::native == std::endian::little, "canonical encodings are hashed straight from memory");

struct Digest {
  std::array<std::uint8_t, 32> bytes{};

  [[nodiscard]] std::string hex() const;
  bool operator==(const Digest&) const = default;
};

/// A running SHA-256. Numbers enter as their little-endian bytes, with no separators.
class Sha256 {
 public:
  Sha256();

  Sha256& add_bytes(std::span<const std::byte> bytes);
  Sha256& add_text(std::string_view text) { return add_array(text); }

  template <class Number>
  Sha256& add_number(Number number) {
    static_assert(std::is_arithmetic_v<Number>);
    return add_array(std::array{number});
  }

  template <class Contiguous>
  Sha256& add_array(const Contiguous& values) {
    return add_bytes(std::as_bytes(std::span{values}));
  }

  /// Ends the hash: nothing may be added afterwards.
  Digest finish();

 private:
  std::unique_ptr<evp_md_ctx_st, void (*)(evp_md_ctx_st*)> state_;
};

}  // namespace seedjudge
