seedjudge_folders(seedjudge_arena .)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS caller.py)
file(READ caller.py caller_text)
configure_file(caller.cpp.in caller.cpp @ONLY)
seedjudge_sources(seedjudge_arena ${CMAKE_CURRENT_BINARY_DIR}/caller.cpp)
