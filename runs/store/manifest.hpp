#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "runs/store/record.hpp"

struct evp_pkey_st;

namespace seedjudge::runs {

/// Reads what `Digest::hex` writes.
std::optional<Digest> parse_digest(std::string_view hex);

/// Ed25519, in hex.
struct Signature {
  std::string public_key;
  std::string value;
};

/// The contents of receipt.json, which marks a run as finished and commits to its records.
struct Manifest {
  Digest root;
  Digest details;               ///< A hash of all that the root leaves out: times, machines, notes, and `whole`.
  std::optional<Record> whole;  ///< The verdict on a sharded job's merged solution.
  std::optional<Signature> signature;

  /// The text that is signed.
  [[nodiscard]] std::string statement() const;
  [[nodiscard]] bool signature_holds() const;
};

/// An Ed25519 private key, as `openssl genpkey -algorithm ed25519` writes it.
class SigningKey {
 public:
  /// Throws InputError.
  explicit SigningKey(const std::filesystem::path& pem_file);

  [[nodiscard]] Signature sign(const Manifest& manifest) const;

 private:
  std::shared_ptr<evp_pkey_st> key_;
};

bool is_signed_by(const Manifest& manifest, const SigningKey& key);

/// The public key in a PEM file, in hex. Throws InputError.
std::string read_public_key(const std::filesystem::path& pem_file);

}  // namespace seedjudge::runs
