#include "runs/tig/solution_string.hpp"

#include <openssl/evp.h>

#include "common/error.hpp"
#include "common/files/gzip.hpp"
#include "common/text/format.hpp"
#include "runs/tig/json_text.hpp"

namespace seedjudge::tig {
namespace {

using hypergraph::PartId;

constexpr std::string_view gzip_header{"\x1f\x8b\x08\0\0\0\0\0\0\xff", 10};

/// Runs one of OpenSSL's base64 coders, and gives nothing if it fails.
std::string recode(int (*coder)(unsigned char*, const unsigned char*, int), std::string_view input) {
  std::string output(input.size() / 3 * 4 + 5, '\0');
  const int size = coder(reinterpret_cast<unsigned char*>(output.data()),
                         reinterpret_cast<const unsigned char*>(input.data()), static_cast<int>(input.size()));
  output.resize(static_cast<std::size_t>(std::max(size, 0)));
  return output;
}

std::string from_base64(std::string_view text) {
  std::string bytes = recode(EVP_DecodeBlock, text);
  const std::size_t padding = text.ends_with("==") ? 2 : text.ends_with('=') ? 1 : 0;
  bytes.resize(bytes.size() - std::min(padding, bytes.size()));
  // OpenSSL accepts blanks, stray padding and stray bits, but TIG does not. Only the canonical encoding survives a
  // round trip.
  if (recode(EVP_EncodeBlock, bytes) != text)
    throw FormatError{ErrorCode::bad_syntax, "it is not standard base64 with padding"};
  return bytes;
}

}  // namespace

std::string encode_solution(std::span<const PartId> partition) {
  const std::uint64_t count = partition.size();
  GzipCompressor packer;
  std::string packed = packer.compress({reinterpret_cast<const char*>(&count), sizeof count});
  packed += packer.compress({reinterpret_cast<const char*>(partition.data()), partition.size_bytes()});
  packed += packer.finish();
  packed.replace(0, gzip_header.size(), gzip_header);
  return formatted("\"{}\"", recode(EVP_EncodeBlock, packed));
}

hypergraph::Partition decode_solution(std::string_view solution) {
  if (solution.size() > max_text_bytes)
    throw FormatError{ErrorCode::limit_exceeded, formatted("it is longer than {} bytes", max_text_bytes)};
  const MappedBytes unpacked =
      gunzip_first_member(from_base64(from_json_string(solution)), max_payload_bytes, "its payload");
  const std::string_view payload = unpacked.bytes();
  std::uint64_t count = 0;
  if (payload.copy(reinterpret_cast<char*>(&count), sizeof count) < sizeof count)
    throw FormatError{ErrorCode::truncated, "its payload has no node count"};
  const std::size_t present = (payload.size() - sizeof count) / sizeof(PartId);
  if (count > present)
    throw FormatError{ErrorCode::count_mismatch,
                      formatted("its payload promises {} nodes but holds {}", count, present)};
  hypergraph::Partition partition(count);
  payload.copy(reinterpret_cast<char*>(partition.data()), count * sizeof(PartId), sizeof count);
  return partition;
}

}  // namespace seedjudge::tig
