#include "common/seed.hpp"

#include <openssl/evp.h>
#include <openssl/rand.h>

#include <charconv>

#include "common/error.hpp"

namespace seedjudge {

Seed Seed::from_text(std::string_view text) {
  Digest value;
  if (text.size() != 2 * value.bytes.size() || text.find_first_not_of("0123456789abcdefABCDEF") != std::string::npos)
    return Seed{Sha256{}.add_text(text).finish()};
  for (std::size_t i = 0; i < value.bytes.size(); ++i)
    std::from_chars(text.data() + 2 * i, text.data() + 2 * i + 2, value.bytes[i], /*base=*/16);
  return Seed{value};
}

Seed Seed::from_entropy() {
  Digest value;
  if (RAND_bytes(value.bytes.data(), static_cast<int>(value.bytes.size())) != 1)
    throw MachineError{ErrorCode::machine_fault, "the system has no source of randomness"};
  return Seed{value};
}

Seed Seed::with_nonce(std::uint64_t nonce) const {
  return Seed{Sha256{}.add_text("seedjudge/nonce/1").add_array(bytes()).add_number(nonce).finish()};
}

Seed Seed::for_solver() const { return Seed{Sha256{}.add_text("seedjudge/solver/1").add_array(bytes()).finish()}; }

void Seed::encrypt(std::span<std::byte> blocks) const {
  const std::unique_ptr<EVP_CIPHER_CTX, void (*)(EVP_CIPHER_CTX*)> cipher{EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free};
  auto* stream = reinterpret_cast<unsigned char*>(blocks.data());
  int size = static_cast<int>(blocks.size());
  if (!cipher || EVP_EncryptInit_ex(cipher.get(), EVP_aes_128_ecb(), nullptr, value_.bytes.data(), nullptr) != 1 ||
      EVP_EncryptUpdate(cipher.get(), stream, &size, stream, size) != 1)
    throw MachineError{ErrorCode::machine_fault, "OpenSSL could not run AES"};
}

std::uint64_t Seed::word(std::size_t index) const {
  return std::bit_cast<std::array<std::uint64_t, 4>>(bytes()).at(index);
}

}  // namespace seedjudge
