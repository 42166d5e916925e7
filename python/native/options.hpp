#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>
#include <nanobind/stl/vector.h>

#include "arena/request.hpp"

// The keyword arguments of a call, as the requests that the libraries take.
namespace seedjudge::python {

namespace nb = nanobind;
using Path = std::filesystem::path;

/// A dictionary in which None means the default. Every fault is an InputError that names the keyword.
class Options {
 public:
  Options() = default;
  /// It refers to the dictionary's keys and values.
  explicit Options(const nb::dict& given);

  /// Null if the option is not given.
  [[nodiscard]] nb::handle operator[](std::string_view key) const;
  [[nodiscard]] bool flag(const char* key, bool fallback = false) const;
  [[nodiscard]] std::optional<std::string> text(const char* key) const;
  [[nodiscard]] std::optional<Path> path(const char* key) const;
  [[nodiscard]] std::vector<Path> paths(const char* key) const;
  [[nodiscard]] std::optional<std::uint64_t> count(const char* key, std::uint64_t least, std::uint64_t most) const;
  [[nodiscard]] std::optional<double> number(const char* key, double least, double most) const;
  /// A number of bytes, or a text such as "512M".
  [[nodiscard]] std::optional<std::uint64_t> size(const char* key) const;
  /// A text or a whole number, which means what it would on the command line.
  [[nodiscard]] std::optional<Seed> seed(const char* key) const;

  [[nodiscard]] std::optional<Device> device() const;
  [[nodiscard]] Recount recount() const;
  [[nodiscard]] Settings track() const;
  [[nodiscard]] InstanceRequest instance(const AnyChallenge& challenge) const;
  /// If the solver is a function, the request refers to this dictionary.
  [[nodiscard]] SolverRequest solver() const;

 private:
  [[noreturn]] void refuse(const char* key, std::string_view expected) const;
  template <class T>
  [[nodiscard]] std::optional<T> get(const char* key, std::string_view expected) const;
  [[nodiscard]] Settings with_pairs(Settings settings, const char* key) const;

  std::vector<std::pair<std::string_view, nb::handle>> given_;
};

/// Bytes that are not UTF-8 become U+FFFD.
nb::str to_str(std::string_view text);

}  // namespace seedjudge::python
