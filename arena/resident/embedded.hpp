#pragma once

#include <string_view>

// Files that the program carries within it, so that it needs nothing installed beside it.
namespace seedjudge::resident {

/// The text of seedjudge.h.
extern const std::string_view header_text;
/// The text of host.py.
extern const std::string_view python_host_text;
/// The program of library_host.cpp, and its name in a built solver folder.
std::string_view library_host_bytes();
inline constexpr const char* library_host_name = ".seedjudge-host";

}  // namespace seedjudge::resident
