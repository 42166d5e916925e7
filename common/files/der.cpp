#include "common/files/der.hpp"

#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/pkcs12.h>
#include <openssl/x509.h>

namespace seedjudge {
namespace {

template <class Object>
bool parses_as(std::string_view bytes, Object* (*parse)(Object**, const unsigned char**, long), void (*free)(Object*)) {
  constexpr char sequence_tag = 0x30;
  if (!bytes.starts_with(sequence_tag)) return false;
  const auto* start = reinterpret_cast<const unsigned char*>(bytes.data());
  Object* object = parse(nullptr, &start, std::ssize(bytes));
  const bool parses = object != nullptr;
  free(object);
  ERR_clear_error();
  return parses;
}

}  // namespace

bool is_der_private_key(std::string_view bytes) {
  return parses_as(bytes, d2i_AutoPrivateKey, EVP_PKEY_free) || parses_as(bytes, d2i_X509_SIG, X509_SIG_free) ||
         parses_as(bytes, d2i_PKCS12, PKCS12_free);
}

bool is_der_public_key_or_certificate(std::string_view bytes) {
  return parses_as(bytes, d2i_PUBKEY, EVP_PKEY_free) || parses_as(bytes, d2i_X509, X509_free);
}

}  // namespace seedjudge
