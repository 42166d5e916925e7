#pragma once

#include "contest/store/store.hpp"

// The Ed25519 key with which a contest signs its receipts.
namespace seedjudge::contest {

/// Creates a key, unless the folder has one.
void prepare_signing_key(const DataFolder& folder);

/// Throws InputError unless the folder's key can sign receipts.
void check_signing_key(const DataFolder& folder);

/// The public key, as PEM. Throws InputError.
std::string public_key_of(const DataFolder& folder);

}  // namespace seedjudge::contest
