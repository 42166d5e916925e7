#pragma once

#include <cusparse.h>

#include "solvers/sparse/vendor_library.hpp"

namespace seedjudge::sparse {

/// The library, and one handle that lasts as long as the process.
struct Cusparse : VendorLibrary {
  static const Cusparse& get() {
    static const Cusparse library;
    return library;
  }

  cusparseHandle_t handle = nullptr;

 private:
  Cusparse() : VendorLibrary{"cusparse", CUSPARSE_VER_MAJOR} {
    SEEDJUDGE_CALL(*this, cusparseCreate, &handle);
    SEEDJUDGE_CALL(*this, cusparseSetStream, handle, cudaStreamPerThread);
  }
};

}  // namespace seedjudge::sparse
