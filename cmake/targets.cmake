# Adds the listed files of the calling folder to a target, leaving out .cu files in a build without CUDA.
function(seedjudge_sources target)
  set(sources ${ARGN})
  if(NOT SEEDJUDGE_HAS_CUDA)
    list(FILTER sources EXCLUDE REGEX "\\.cu$")
  endif()
  target_sources(${target} PRIVATE ${sources})
endfunction()

# The same for C++ files that may be compiled as one, because parsing their headers costs more than their own code does.
function(seedjudge_joint_sources target)
  target_sources(${target} PRIVATE ${ARGN})
  cmake_path(ABSOLUTE_PATH ARGV1 OUTPUT_VARIABLE first)
  cmake_path(GET first PARENT_PATH folder)
  cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
  string(MAKE_C_IDENTIFIER ${folder} group)
  set_source_files_properties(${ARGN} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${SEEDJUDGE_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

# Adds every source in the listed folders and below them. Each listed folder's C++ files may be compiled as one, but for
# those after APART; with AS_ONE, those of all the folders may.
# Of the folder ".", it takes only the files that lie directly in it.
function(seedjudge_folders target)
  cmake_parse_arguments(PARSE_ARGV 1 given AS_ONE "" APART)
  foreach(folder IN LISTS given_UNPARSED_ARGUMENTS)
    if(folder STREQUAL ".")
      file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp *.cu)
    else()
      file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} ${folder}/*.cpp ${folder}/*.cu)
    endif()
    seedjudge_sources(${target} ${sources})
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    list(REMOVE_ITEM sources ${given_APART})
    if(given_AS_ONE)
      list(GET given_UNPARSED_ARGUMENTS 0 folder)
    endif()
    file(RELATIVE_PATH group ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/${folder})
    string(MAKE_C_IDENTIFIER ${group} group)
    set_source_files_properties(${sources} TARGET_DIRECTORY ${target} PROPERTIES UNITY_GROUP ${group})
  endforeach()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${SEEDJUDGE_UNITY} UNITY_BUILD_MODE GROUP)
endfunction()

# Makes the target seedjudge_NAME known as seedjudge::NAME, here and to find_package(seedjudge).
function(seedjudge_publish name)
  add_library(seedjudge::${name} ALIAS seedjudge_${name})
  set_target_properties(seedjudge_${name} PROPERTIES EXPORT_NAME ${name})
  set_property(GLOBAL APPEND PROPERTY SEEDJUDGE_PUBLISHED seedjudge_${name})
endfunction()
seedjudge_publish(flags)
seedjudge_publish(exact_arithmetic)

find_path(FMT_INCLUDE_DIR fmt/core.h REQUIRED)

# Declares the library seedjudge::NAME of one layer, on top of the listed layers.
function(seedjudge_layer name)
  add_library(seedjudge_${name} STATIC)
  target_link_libraries(seedjudge_${name} PUBLIC seedjudge_flags ${ARGN} PRIVATE seedjudge_exact_arithmetic)
  # Headers alone, which no user of the installed libraries needs.
  target_include_directories(seedjudge_${name} SYSTEM PRIVATE ${FMT_INCLUDE_DIR})
  set_target_properties(seedjudge_${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  # Nothing replaces our functions at load time, so position-independent code may inline them as any other does.
  target_compile_options(seedjudge_${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-semantic-interposition>)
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

# Adds every subfolder of the calling folder that has a CMakeLists.txt.
macro(seedjudge_subfolders)
  file(GLOB subfolder_lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(subfolder_list IN LISTS subfolder_lists)
    cmake_path(GET subfolder_list PARENT_PATH subfolder)
    add_subdirectory(${subfolder})
  endforeach()
endmacro()
