seedjudge_folders(seedjudge_arena .)
target_link_libraries(seedjudge_arena PRIVATE ${CMAKE_DL_LIBS})

set(header ${PROJECT_SOURCE_DIR}/solvers/seedjudge.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header} host.py)
file(READ ${header} header_text)
file(READ host.py python_host_text)
configure_file(embedded.cpp.in embedded.cpp @ONLY)
seedjudge_sources(seedjudge_arena ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)

if(SEEDJUDGE_INSTALL)
  install(FILES ${header} TYPE INCLUDE)
endif()
