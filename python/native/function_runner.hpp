#pragma once

#include "python/native/options.hpp"

namespace seedjudge::python {

/// Makes the request's solver a Python function, which runs in this process and is therefore trusted. `function` is a
/// `seedjudge._function.Function`, and must outlive the request.
void use_function(SolverRequest& request, nb::handle function);

}  // namespace seedjudge::python
