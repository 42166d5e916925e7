#include "common/gpu/vendor_library.hpp"

#include <dlfcn.h>

#include "common/text/format.hpp"
#include "common/text/user_text.hpp"

namespace seedjudge {

VendorLibrary::VendorLibrary(const std::string& name, int major_version) : name_{name} {
  const std::string file = formatted("lib{}.so.{}", name, major_version);
  const std::string_view home = environment_variable("CUDA_HOME");
  for (const std::string& path : {file, formatted("{}/lib64/{}", home.empty() ? "/usr/local/cuda" : home, file)})
    if (handle_ == nullptr) handle_ = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (handle_ == nullptr)
    throw MachineError{ErrorCode::missing_dependency,
                       formatted("cannot load {}; set CUDA_HOME, or add its folder to LD_LIBRARY_PATH", file)};
}

void* VendorLibrary::find(const char* name) const {
  void* function = dlsym(handle_, name);
  if (function == nullptr)
    throw MachineError{ErrorCode::missing_dependency, formatted("this version of {} lacks {}", name_, name)};
  return function;
}

std::string VendorLibrary::version() const {
  const auto property = [&](libraryPropertyType which) {
    int value = 0;
    call<int(libraryPropertyType, int*)>((name_ + "GetProperty").c_str(), which, &value);
    return value;
  };
  return formatted("{}.{}.{}", property(MAJOR_VERSION), property(MINOR_VERSION), property(PATCH_LEVEL));
}

void VendorLibrary::fail(const char* function, int status) const {
  const char* describe = name_ == "cublas" ? "cublasGetStatusString" : "cusparseGetErrorString";
  throw SolverError{ErrorCode::gpu_error, formatted("{} failed: {}", function,
                                                    reinterpret_cast<const char* (*)(int)>(find(describe))(status))};
}

}  // namespace seedjudge
