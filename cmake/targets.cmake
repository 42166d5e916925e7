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

# Makes the target seedjudge_NAME known as seedjudge::NAME, here and to find_package(seedjudge).
function(seedjudge_publish name)
  add_library(seedjudge::${name} ALIAS seedjudge_${name})
  set_target_properties(seedjudge_${name} PROPERTIES EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY SEEDJUDGE_PUBLISHED seedjudge_${name})
endfunction()
seedjudge_publish(flags)

# Declares the library seedjudge::NAME of one layer, on top of the listed layers.
function(seedjudge_layer name)
  add_library(seedjudge_${name} STATIC)
  target_link_libraries(seedjudge_${name} PUBLIC seedjudge_flags ${ARGN})
  seedjudge_publish(${name})
  set_property(GLOBAL APPEND PROPERTY SEEDJUDGE_LAYERS seedjudge::${name})
endfunction()

# Declares seedjudge::NAME, which links all of the listed layers. A plain link would drop the files that register
# themselves, as nothing refers to them.
function(seedjudge_whole_layers name)
  list(TRANSFORM ARGN REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
  add_library(seedjudge_${name} INTERFACE)
  target_link_options(seedjudge_${name} INTERFACE LINKER:--whole-archive ${archives} LINKER:--no-whole-archive)
  target_link_libraries(seedjudge_${name} INTERFACE ${ARGN})
  seedjudge_publish(${name})
endfunction()

# Gives a program the built-in challenges and solvers.
function(seedjudge_link_registrations target)
  target_link_libraries(${target} PRIVATE seedjudge::builtins)
endfunction()

# Adds every subfolder of the calling folder that has a CMakeLists.txt.
macro(seedjudge_subfolders)
  file(GLOB subfolder_lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(subfolder_list IN LISTS subfolder_lists)
    cmake_path(GET subfolder_list PARENT_PATH subfolder)
    add_subdirectory(${subfolder})
  endforeach()
endmacro()
