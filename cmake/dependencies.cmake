# What the libraries link. They are static, so find_package(seedjudge) reads this file too.
find_package(LibArchive 3.4 REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
find_package(nlohmann_json 3.9 REQUIRED)

# Boost is linked statically, so that the program runs where it is not installed. The choice stays in this function.
function(seedjudge_find_boost)
  set(Boost_USE_STATIC_LIBS ON)
  find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)
endfunction()
seedjudge_find_boost()

# Only seedjudge::contest, and seedjudge::cli through it, link these. A user of the other libraries may lack them.
find_package(SQLite3 QUIET)
find_package(CURL 7.68 QUIET)

# Programs link nauty statically too, in its variant for graphs of up to 32 vertices. Debian's archive is not
# position-independent, so a shared object gets the shared library.
if(NOT TARGET Nauty::Nauty)
  find_library(NAUTY_LIBRARY NAMES libnautyW1.a nautyW1 REQUIRED)
  find_library(NAUTY_SHARED_LIBRARY NAMES nautyW1 REQUIRED)
  add_library(Nauty::Nauty INTERFACE IMPORTED)
  target_link_libraries(Nauty::Nauty INTERFACE
    "$<IF:$<STREQUAL:$<TARGET_PROPERTY:TYPE>,EXECUTABLE>,${NAUTY_LIBRARY},${NAUTY_SHARED_LIBRARY}>")
endif()

if(NOT TARGET Seccomp::Seccomp)
  find_path(SECCOMP_INCLUDE_DIR seccomp.h REQUIRED)
  find_library(SECCOMP_LIBRARY seccomp REQUIRED)
  add_library(Seccomp::Seccomp UNKNOWN IMPORTED)
  set_target_properties(Seccomp::Seccomp PROPERTIES
    IMPORTED_LOCATION ${SECCOMP_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${SECCOMP_INCLUDE_DIR})
endif()

# utf8proc is linked statically, because each Linux release has another version of the shared library.
if(NOT TARGET Utf8proc::Utf8proc)
  find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
  find_library(UTF8PROC_LIBRARY NAMES libutf8proc.a utf8proc REQUIRED)
  add_library(Utf8proc::Utf8proc UNKNOWN IMPORTED)
  set_target_properties(Utf8proc::Utf8proc PROPERTIES
    IMPORTED_LOCATION ${UTF8PROC_LIBRARY} INTERFACE_INCLUDE_DIRECTORIES ${UTF8PROC_INCLUDE_DIR})
endif()
