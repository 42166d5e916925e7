if(NOT SQLite3_FOUND OR NOT CURL_FOUND)
  message(FATAL_ERROR "The contest server needs SQLite and libcurl; ./dev install gets them")
endif()
find_library(csv_LIBRARY csv REQUIRED)
# cmark-gfm is linked statically, because each of its releases gives the shared library another name.
foreach(library cmark-gfm cmark-gfm-extensions)
  find_library(${library}_LIBRARY NAMES lib${library}.a ${library} REQUIRED)
endforeach()
seedjudge_layer(contest seedjudge::runs)

set(definitions "")
foreach(asset contest.css contest.js openapi.json)
  file(READ web/${asset} text)
  string(MAKE_C_IDENTIFIER ${asset} name)
  string(APPEND definitions "const std::string_view seedjudge::contest::assets::${name} = R\"asset(${text})asset\";\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS web/${asset})
endforeach()
file(CONFIGURE OUTPUT assets.cpp @ONLY CONTENT "#include \"contest/web/assets.hpp\"\n@definitions@")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/http/[^/]+$")
seedjudge_joint_sources(seedjudge_contest ${sources})
# Only these files read Asio and Beast.
seedjudge_folders(seedjudge_contest http)
seedjudge_sources(seedjudge_contest ${CMAKE_CURRENT_BINARY_DIR}/assets.cpp)
target_link_libraries(seedjudge_contest PRIVATE
  Boost::headers CURL::libcurl SQLite::SQLite3 OpenSSL::SSL ZLIB::ZLIB nlohmann_json::nlohmann_json
  ${cmark-gfm-extensions_LIBRARY} ${cmark-gfm_LIBRARY} ${csv_LIBRARY})
# Its time goes to the kernel, SQLite and the verifiers, and more optimisation would only slow the build.
target_compile_options(seedjudge_contest PRIVATE $<$<CONFIG:Release>:-Og>)
