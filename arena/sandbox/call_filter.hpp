#pragma once

#include <string>

namespace seedjudge::sandbox {

/// A seccomp program that refuses the system calls which namespaces do not contain: those that keep state past the
/// sandbox's end, hold memory where it cannot be counted, or take control of its first process.
const std::string& call_filter();

}  // namespace seedjudge::sandbox
