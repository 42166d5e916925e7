#include "common/vendor_library.hpp"

#include <dlfcn.h>

#include <cstdlib>

namespace seedjudge {

VendorLibrary::VendorLibrary(const std::string& name, int major_version) : name_{name} {
  const std::string file = concat("lib", name, ".so.", major_version);
  const char* home = std::getenv("CUDA_HOME");
  for (const std::string& path : {file, concat(home != nullptr ? home : "/usr/local/cuda", "/lib64/", file)})
    if (handle_ == nullptr) handle_ = dlopen(path.c_str(), RTLD_LAZY | RTLD_LOCAL);
  if (handle_ == nullptr)
    throw MachineError{concat("cannot load ", file, "; set CUDA_HOME, or add its folder to LD_LIBRARY_PATH")};
}

void* VendorLibrary::find(const char* name) const {
  void* function = dlsym(handle_, name);
  if (function == nullptr) throw MachineError{concat("this version of ", name_, " lacks ", name)};
  return function;
}

std::string VendorLibrary::version() const {
  const auto property = [&](libraryPropertyType which) {
    int value = 0;
    call<int(libraryPropertyType, int*)>((name_ + "GetProperty").c_str(), which, &value);
    return value;
  };
  return concat(property(MAJOR_VERSION), '.', property(MINOR_VERSION), '.', property(PATCH_LEVEL));
}

void VendorLibrary::fail(const char* function, int status) const {
  const char* describe = name_ == "cublas" ? "cublasGetStatusString" : "cusparseGetErrorString";
  throw SolverError{concat(function, " failed: ", reinterpret_cast<const char* (*)(int)>(find(describe))(status))};
}

}  // namespace seedjudge
