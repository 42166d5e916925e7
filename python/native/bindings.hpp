#pragma once

#include "common/report/document.hpp"
#include "python/native/options.hpp"

// The private module `seedjudge._native`. Its stubs in ../seedjudge/ describe it.
namespace seedjudge::python {

/// An instance in memory, with the seed and nonce from which a solver's seed follows.
struct Instance {
  InstanceRequest request;
  std::vector<Path> files;  ///< Those that it was read from, which nothing may be saved over.
};

/// A report in the forms that Python shows.
struct Report {
  explicit Report(const report::Document& document);

  std::string json;
  std::string text;
  std::string page;
};

void bind_judge(nb::module_& module);
void bind_runs(nb::module_& module);
void bind_library(nb::module_& module);

}  // namespace seedjudge::python
