#include "runs/tig/blake3.hpp"

#include <algorithm>

namespace seedjudge {
namespace {

using Chain = std::array<std::uint32_t, 8>;
using Block = std::array<std::uint32_t, 16>;

constexpr std::size_t chunk_bytes = 1024;
constexpr Chain initial_chain{0x6a09e667, 0xbb67ae85, 0x3c6ef372, 0xa54ff53a,
                              0x510e527f, 0x9b05688c, 0x1f83d9ab, 0x5be0cd19};
enum NodeFlag : std::uint32_t { chunk_start = 1, chunk_end = 2, parent_node = 4, root_node = 8 };

void quarter_round(std::uint32_t& a, std::uint32_t& b, std::uint32_t& c, std::uint32_t& d, std::uint32_t first,
                   std::uint32_t second) {
  a += b + first;
  d = std::rotr(d ^ a, 16);
  c += d;
  b = std::rotr(b ^ c, 12);
  a += b + second;
  d = std::rotr(d ^ a, 8);
  c += d;
  b = std::rotr(b ^ c, 7);
}

Chain compress_block(Chain chain, Block message, std::uint64_t counter, std::size_t length, std::uint32_t flags) {
  constexpr int rounds = 7;
  constexpr std::array<std::size_t, 16> permutation{2, 6, 3, 10, 7, 0, 4, 13, 1, 11, 12, 5, 9, 14, 15, 8};
  Block state{};
  std::ranges::copy(chain, state.begin());
  std::copy_n(initial_chain.begin(), 4, state.begin() + 8);
  state[12] = static_cast<std::uint32_t>(counter);
  state[13] = static_cast<std::uint32_t>(counter >> 32);
  state[14] = static_cast<std::uint32_t>(length);
  state[15] = flags;
  for (int round = 0; round < rounds; ++round) {
    // The columns of the 4 by 4 state, then its diagonals.
    for (std::size_t step = 0; step < 8; ++step) {
      const auto in_row = [&](std::size_t row) -> std::uint32_t& {
        return state[4 * row + (step + step / 4 * row) % 4];
      };
      quarter_round(in_row(0), in_row(1), in_row(2), in_row(3), message[2 * step], message[2 * step + 1]);
    }
    const Block before = message;
    for (std::size_t i = 0; i < message.size(); ++i) message[i] = before[permutation[i]];
  }
  for (std::size_t i = 0; i < chain.size(); ++i) chain[i] = state[i] ^ state[i + 8];
  return chain;
}

Chain hash_chunk(std::string_view bytes, std::uint64_t number, std::uint32_t last_flags) {
  Chain chain = initial_chain;
  std::uint32_t flags = chunk_start;
  do {
    std::array<char, sizeof(Block)> padded{};
    const std::size_t length = bytes.copy(padded.data(), padded.size());
    bytes.remove_prefix(length);
    if (bytes.empty()) flags |= chunk_end | last_flags;
    chain = compress_block(chain, std::bit_cast<Block>(padded), number, length, flags);
    flags = 0;
  } while (!bytes.empty());
  return chain;
}

Chain hash_subtree(std::string_view bytes, std::uint64_t first_chunk, std::uint32_t last_flags) {
  if (bytes.size() <= chunk_bytes) return hash_chunk(bytes, first_chunk, last_flags);
  const std::size_t left = std::bit_floor(bytes.size() - 1);
  const std::array children{hash_subtree(bytes.substr(0, left), first_chunk, 0),
                            hash_subtree(bytes.substr(left), first_chunk + left / chunk_bytes, 0)};
  return compress_block(initial_chain, std::bit_cast<Block>(children), 0, sizeof(Block), parent_node | last_flags);
}

}  // namespace

Digest blake3(std::string_view bytes) {
  return {std::bit_cast<decltype(Digest::bytes)>(hash_subtree(bytes, 0, root_node))};
}

}  // namespace seedjudge
