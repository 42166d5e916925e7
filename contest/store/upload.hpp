#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

#include "common/hashing/sha256.hpp"

namespace seedjudge::contest {

using Sink = std::function<void(std::string_view)>;

/// A request's body, whose size is known but which has not been read yet.
struct Body {
  std::int64_t bytes = 0;
  /// Passes the bytes to the sink in pieces. Throws a Refusal if they do not all arrive.
  std::function<void(const Sink&)> read;
};

/// The body that is these bytes, which must outlive it.
inline Body body_of(std::string_view bytes) {
  return {std::ssize(bytes), [bytes](const Sink& sink) { sink(bytes); }};
}
/// Reads a body into memory. Throws a Refusal, which calls it `what`, if it has more than `limit` bytes.
std::string bytes_of(const Body& body, std::int64_t limit, std::string_view what);

/// A solution or a source that is safely on the disk. It is removed again unless it is kept.
class Upload {
 public:
  /// Throws a Refusal if the body, or what it decompresses to, is past `limit`, and MachineError if the disk is full.
  Upload(const std::filesystem::path& folder, const Body& body, std::int64_t limit);
  ~Upload();
  Upload(const Upload&) = delete;
  Upload& operator=(const Upload&) = delete;

  /// Whether `name` has the form of an upload's file name.
  static bool is_name(std::string_view name);

  [[nodiscard]] std::string name() const { return file_.filename(); }
  [[nodiscard]] const Digest& hash() const { return hash_; }
  void keep() { kept_ = true; }

 private:
  std::filesystem::path file_;
  Digest hash_;
  bool kept_ = false;
};

}  // namespace seedjudge::contest
