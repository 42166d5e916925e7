#include "contest/organiser/signing_key.hpp"

#include <openssl/pem.h>

#include "common/error.hpp"
#include "common/output_file.hpp"
#include "common/text/format.hpp"
#include "contest/organiser/private_files.hpp"
#include "runs/store/manifest.hpp"

namespace seedjudge::contest {
namespace {

using Key = std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)>;
using Bio = std::unique_ptr<BIO, decltype(&BIO_free)>;

std::string pem_of(const std::function<int(BIO*)>& write) {
  const Bio memory{BIO_new(BIO_s_mem()), BIO_free};
  if (!memory || write(memory.get()) != 1)
    throw MachineError{ErrorCode::machine_fault, "OpenSSL cannot make or read the signing key"};
  char* start = nullptr;
  const auto size = BIO_get_mem_data(memory.get(), &start);
  return {start, start + size};
}

std::string new_private_key() {
  const Key key{EVP_PKEY_Q_keygen(nullptr, nullptr, "ED25519"), EVP_PKEY_free};
  return pem_of(
      [&](BIO* out) { return PEM_write_bio_PrivateKey(out, key.get(), nullptr, nullptr, 0, nullptr, nullptr); });
}

}  // namespace

void prepare_signing_key(const DataFolder& folder) {
  make_private_file(folder.signing_key());
  if (std::filesystem::is_empty(folder.signing_key())) write_file(folder.signing_key(), new_private_key());
}

void check_signing_key(const DataFolder& folder) { std::ignore = runs::SigningKey{folder.signing_key()}; }

std::string public_key_of(const DataFolder& folder) {
  // Otherwise any client's request could make OpenSSL prompt for a passphrase on the server's terminal.
  pem_password_cb* const no_passphrase = [](char*, int, int, void*) { return -1; };
  const Bio file{BIO_new_file(folder.signing_key().c_str(), "r"), BIO_free};
  const Key key{file ? PEM_read_bio_PrivateKey(file.get(), nullptr, no_passphrase, nullptr) : nullptr, EVP_PKEY_free};
  if (!key)
    throw InputError{ErrorCode::bad_key,
                     formatted("{} holds no private key without a passphrase", folder.signing_key().native())};
  return pem_of([&](BIO* out) { return PEM_write_bio_PUBKEY(out, key.get()); });
}

}  // namespace seedjudge::contest
