#include "runs/store/manifest.hpp"

#include <openssl/evp.h>
#include <openssl/pem.h>

#include "common/files/input_file.hpp"
#include "common/text/format.hpp"

namespace seedjudge::runs {
namespace {

using Key = std::shared_ptr<EVP_PKEY>;
using Signing = std::unique_ptr<EVP_MD_CTX, void (*)(EVP_MD_CTX*)>;
using SignatureBytes = std::array<Digest, 2>;

template <class ReadPem>
Key read_key(const std::filesystem::path& pem_file, ReadPem read_pem, std::string_view kind, std::string_view recipe) {
  constexpr std::size_t longest = 1 << 16;
  const InputFile file{pem_file};
  const std::string_view pem = file.bytes().substr(0, longest);
  const std::unique_ptr<BIO, int (*)(BIO*)> source{BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free};
  // Never prompt for a passphrase, as a job on a cluster has no terminal.
  pem_password_cb* const no_passphrase = [](char*, int, int, void*) { return -1; };
  Key key{source ? read_pem(source.get(), nullptr, no_passphrase, nullptr) : nullptr, EVP_PKEY_free};
  if (!key || EVP_PKEY_id(key.get()) != EVP_PKEY_ED25519)
    throw InputError{ErrorCode::bad_key,
                     formatted("{} is not an {} in PEM form; make one with: {}", file.name(), kind, recipe)};
  return key;
}

std::string public_key_of(const Key& key) {
  Digest raw;
  std::size_t size = raw.bytes.size();
  if (EVP_PKEY_get_raw_public_key(key.get(), raw.bytes.data(), &size) != 1)
    throw MachineError{ErrorCode::machine_fault, "OpenSSL could not read a public key"};
  return raw.hex();
}

const unsigned char* bytes_of(const std::string& text) { return reinterpret_cast<const unsigned char*>(text.data()); }

}  // namespace

std::optional<Digest> parse_digest(std::string_view hex) {
  const Seed bytes = Seed::from_text(hex);
  if (bytes.hex() != hex) return std::nullopt;
  return Digest{bytes.bytes()};
}

std::string Manifest::statement() const { return formatted("seedjudge/receipt/1 {} {}\n", root.hex(), details.hex()); }

bool Manifest::signature_holds() const {
  constexpr std::size_t half = 64;
  if (!signature || signature->value.size() != 2 * half) return false;
  const auto raw_key = parse_digest(signature->public_key);
  const auto first = parse_digest(signature->value.substr(0, half));
  const auto second = parse_digest(signature->value.substr(half));
  if (!raw_key || !first || !second) return false;

  const SignatureBytes value{*first, *second};
  const Key key{EVP_PKEY_new_raw_public_key(EVP_PKEY_ED25519, nullptr, raw_key->bytes.data(), raw_key->bytes.size()),
                EVP_PKEY_free};
  const Signing signing{EVP_MD_CTX_new(), EVP_MD_CTX_free};
  const std::string text = statement();
  return key && signing && EVP_DigestVerifyInit(signing.get(), nullptr, nullptr, nullptr, key.get()) == 1 &&
         EVP_DigestVerify(signing.get(), reinterpret_cast<const unsigned char*>(&value), sizeof value, bytes_of(text),
                          text.size()) == 1;
}

SigningKey::SigningKey(const std::filesystem::path& pem_file)
    : key_{read_key(pem_file, PEM_read_bio_PrivateKey, "unencrypted Ed25519 private key",
                    "openssl genpkey -algorithm ed25519 -out key.pem")} {}

Signature SigningKey::sign(const Manifest& manifest) const {
  const Signing signing{EVP_MD_CTX_new(), EVP_MD_CTX_free};
  const std::string text = manifest.statement();
  SignatureBytes value;
  std::size_t size = sizeof value;
  if (!signing || EVP_DigestSignInit(signing.get(), nullptr, nullptr, nullptr, key_.get()) != 1 ||
      EVP_DigestSign(signing.get(), reinterpret_cast<unsigned char*>(&value), &size, bytes_of(text), text.size()) != 1)
    throw MachineError{ErrorCode::machine_fault, "OpenSSL could not sign"};
  return {public_key_of(key_), value[0].hex() + value[1].hex()};
}

bool is_signed_by(const Manifest& manifest, const SigningKey& key) {
  const Signature own = key.sign(manifest);
  return manifest.signature && manifest.signature->public_key == own.public_key &&
         manifest.signature->value == own.value;
}

std::string read_public_key(const std::filesystem::path& pem_file) {
  return public_key_of(read_key(pem_file, PEM_read_bio_PUBKEY, "Ed25519 public key",
                                "openssl pkey -in key.pem -pubout -out public.pem"));
}

}  // namespace seedjudge::runs
