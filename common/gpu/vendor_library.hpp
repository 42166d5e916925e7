#pragma once

#include <library_types.h>

#include <string>

#include "common/error.hpp"
#include "common/text.hpp"

namespace seedjudge {

/// One of NVIDIA's shared libraries. It is loaded on demand, so that the program starts without it, and is never
/// unloaded.
class VendorLibrary {
 public:
  /// Tries the loader's own paths, then the CUDA Toolkit's. Throws MachineError.
  VendorLibrary(const std::string& name, int major_version);

  /// Calls a function that returns zero on success, and throws SolverError if it does not.
  template <class Function, class... Arguments>
  void call(const char* name, Arguments... arguments) const {
    if (const auto status = reinterpret_cast<Function*>(find(name))(arguments...); status != 0)
      fail(name, static_cast<int>(status));
  }
  [[nodiscard]] void* find(const char* name) const;

  /// Such as "12.6.3".
  [[nodiscard]] std::string version() const;

 private:
  [[noreturn]] void fail(const char* function, int status) const;

  std::string name_;
  void* handle_ = nullptr;
};

}  // namespace seedjudge

/// The library's header gives the function's type.
#define SEEDJUDGE_CALL(library, function, ...) (library).call<decltype(function)>(#function, __VA_ARGS__)
