# The Python package, laid out in the build folder as it is in the wheel.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 3 CONFIG REQUIRED)
find_program(BUBBLEWRAP_PROGRAM bwrap REQUIRED)

set(package ${CMAKE_CURRENT_BINARY_DIR}/seedjudge)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${package})
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${package})
set(CMAKE_INSTALL_RPATH $ORIGIN)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

# The module and the command share one copy of the layers below the contests, so they also count as one build.
set(layers seedjudge::runs seedjudge::arena seedjudge::solvers seedjudge::verifier seedjudge::challenges
           seedjudge::common)
list(TRANSFORM layers REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
add_library(seedjudge_shared SHARED ../cli/program/program.cpp)
set_target_properties(seedjudge_shared PROPERTIES OUTPUT_NAME seedjudge)
target_link_libraries(seedjudge_shared PUBLIC seedjudge::flags PRIVATE ${layers})
target_link_options(seedjudge_shared PRIVATE LINKER:--whole-archive ${archives} LINKER:--no-whole-archive
                                             LINKER:-Bsymbolic-functions LINKER:--no-undefined)

# The shared library comes before the archives, so the linker takes nothing from those that it holds.
add_executable(seedjudge_carried ../cli/program/program.cpp)
set_target_properties(seedjudge_carried PROPERTIES OUTPUT_NAME seedjudge)
target_link_libraries(seedjudge_carried PRIVATE seedjudge_shared seedjudge::commands)
target_link_options(seedjudge_carried PRIVATE
  LINKER:--whole-archive $<TARGET_FILE:seedjudge::commands> LINKER:--no-whole-archive)

# With nanobind's backend in a package of its own, one module serves every Python from 3.10 on.
nanobind_add_module(_native BACKEND_MODULE nanobind_backend BACKEND_PYPI nanobind_backend NB_DOMAIN seedjudge
                    NB_SUPPRESS_WARNINGS)
seedjudge_folders(_native native)
target_link_libraries(_native PRIVATE seedjudge_shared)
target_include_directories(_native SYSTEM PRIVATE ${FMT_INCLUDE_DIR})

file(GLOB python_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} seedjudge/*.py seedjudge/*.pyi)
foreach(file IN LISTS python_files ITEMS seedjudge/py.typed seedjudge_command.py)
  configure_file(${file} ${file} COPYONLY)
endforeach()
add_custom_target(python_package DEPENDS _native seedjudge_carried)

set(in_wheel COMPONENT python EXCLUDE_FROM_ALL)
install(TARGETS _native seedjudge_shared seedjudge_carried DESTINATION seedjudge ${in_wheel})
install(PROGRAMS ${BUBBLEWRAP_PROGRAM} DESTINATION seedjudge RENAME seedjudge-bwrap ${in_wheel})
install(FILES ${python_files} seedjudge/py.typed DESTINATION seedjudge ${in_wheel})
install(FILES seedjudge_command.py DESTINATION . ${in_wheel})
