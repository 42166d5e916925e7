set(header ${PROJECT_SOURCE_DIR}/solvers/seedjudge.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header})
file(READ ${header} header_text)
configure_file(embedded.cpp.in embedded.cpp @ONLY)
seedjudge_sources(seedjudge_arena ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)

if(SEEDJUDGE_INSTALL)
  install(FILES ${header} TYPE INCLUDE)
endif()
