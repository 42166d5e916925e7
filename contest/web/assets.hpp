#pragma once

#include <string_view>

// The files of this folder that the build puts into the program.
namespace seedjudge::contest::assets {

extern const std::string_view contest_css;
extern const std::string_view contest_js;
extern const std::string_view openapi_json;

}  // namespace seedjudge::contest::assets
