# Adds the listed files of the calling folder to a target, leaving out .cu files in a build without CUDA.
function(seedjudge_sources target)
  set(sources ${ARGN})
  if(NOT SEEDJUDGE_HAS_CUDA)
    list(FILTER sources EXCLUDE REGEX "\\.cu$")
  endif()
  target_sources(${target} PRIVATE ${sources})
endfunction()

# The same for C++ files that are compiled as one, because parsing their headers costs more than their own code does.
function(seedjudge_joint_sources target)
  target_sources(${target} PRIVATE ${ARGN})
  file(RELATIVE_PATH folder ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  string(MAKE_C_IDENTIFIER ${folder} group)
  set_source_files_properties(${ARGN} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
endfunction()

# Declares the library seedjudge::NAME of one layer, on top of the listed layers.
function(seedjudge_layer name)
  add_library(seedjudge_${name} STATIC)
  target_link_libraries(seedjudge_${name} PUBLIC seedjudge_flags ${ARGN})
  add_library(seedjudge::${name} ALIAS seedjudge_${name})
endfunction()

# Links the layers whose files register themselves. A plain link would drop those files, as nothing refers to them.
function(seedjudge_link_registrations target)
  target_link_libraries(${target} PRIVATE
    -Wl,--whole-archive $<TARGET_FILE:seedjudge_solvers> $<TARGET_FILE:seedjudge_challenges> -Wl,--no-whole-archive
    seedjudge::solvers)
endfunction()

# Adds every subfolder of the calling folder that has a CMakeLists.txt.
macro(seedjudge_subfolders)
  file(GLOB subfolder_lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(subfolder_list IN LISTS subfolder_lists)
    cmake_path(GET subfolder_list PARENT_PATH subfolder)
    add_subdirectory(${subfolder})
  endforeach()
endmacro()
