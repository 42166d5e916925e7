#include "common/hashing/sha256.hpp"

#include <openssl/evp.h>

#include "common/error.hpp"

namespace seedjudge {
namespace {

void require_success(int status) {
  if (status != 1) throw MachineError{ErrorCode::machine_fault, "OpenSSL could not compute a SHA-256"};
}

}  // namespace

std::string Digest::hex() const {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  for (const std::uint8_t byte : bytes) text += {digits[byte / 16], digits[byte % 16]};
  return text;
}

Sha256::Sha256() : state_{EVP_MD_CTX_new(), EVP_MD_CTX_free} {
  require_success(state_ ? EVP_DigestInit_ex(state_.get(), EVP_sha256(), nullptr) : 0);
}

Sha256& Sha256::add_bytes(std::span<const std::byte> bytes) {
  require_success(EVP_DigestUpdate(state_.get(), bytes.data(), bytes.size()));
  return *this;
}

Digest Sha256::finish() {
  Digest digest;
  require_success(EVP_DigestFinal_ex(state_.get(), digest.bytes.data(), nullptr));
  return digest;
}

}  // namespace seedjudge
