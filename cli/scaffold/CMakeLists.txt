# The examples are the templates, so that what CI builds is what `new` writes. Each becomes a string literal.
file(GLOB examples CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/examples ${PROJECT_SOURCE_DIR}/examples/*/*
  ${PROJECT_SOURCE_DIR}/examples/*/solver/*)
list(FILTER examples INCLUDE REGEX "/CMakeLists\\.txt$|\\.(c|h|cpp|hpp|cu|cuh|rs|py|ini)$")
list(FILTER examples EXCLUDE REGEX "^clients/")
set(entries "")
foreach(example IN LISTS examples)
  file(READ ${PROJECT_SOURCE_DIR}/examples/${example} text)
  string(APPEND entries "{\"${example}\", R\"example(${text})example\"},\n")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/examples/${example})
endforeach()
configure_file(example_files.cpp.in example_files.cpp @ONLY)

seedjudge_sources(seedjudge_commands scaffold.cpp ${CMAKE_CURRENT_BINARY_DIR}/example_files.cpp)
