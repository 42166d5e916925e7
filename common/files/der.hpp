#pragma once

#include <string_view>

// Keys in DER, the binary form of PEM. Their first bytes are plain digits in ASCII, so only a parser can tell them.
namespace seedjudge {

/// Plain, encrypted, or in a PKCS #12 bundle.
bool is_der_private_key(std::string_view bytes);
bool is_der_public_key_or_certificate(std::string_view bytes);

}  // namespace seedjudge
