file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(channel|memory|solver_side|library_host)\\.cpp$")
seedjudge_joint_sources(seedjudge_arena ${sources})
target_link_libraries(seedjudge_arena PRIVATE ${CMAKE_DL_LIBS})

# The two sides of the protocol, which both the program and a library's host have.
add_library(seedjudge_protocol OBJECT)
seedjudge_joint_sources(seedjudge_protocol channel.cpp memory.cpp solver_side.cpp)
set_target_properties(seedjudge_protocol PROPERTIES POSITION_INDEPENDENT_CODE ON)
target_compile_options(seedjudge_protocol PUBLIC -ffunction-sections -fdata-sections)
target_include_directories(seedjudge_protocol SYSTEM PUBLIC ${FMT_INCLUDE_DIR} ${CUDAToolkit_INCLUDE_DIRS})
target_link_libraries(seedjudge_protocol PUBLIC seedjudge_flags)
target_sources(seedjudge_arena PRIVATE $<TARGET_OBJECTS:seedjudge_protocol>)

# The program carries this one within it, so it may need no shared library but the C library. It gets common's archive
# without what that links, since the linker drops all the functions that would use those libraries.
add_executable(seedjudge_library_host library_host.cpp)
target_link_libraries(seedjudge_library_host PRIVATE seedjudge_protocol ${CMAKE_DL_LIBS})
get_directory_property(inherited_options COMPILE_OPTIONS)
if("${CMAKE_CXX_FLAGS} ${inherited_options}" MATCHES "-fsanitize")
  # A sanitizer's tables keep unused functions alive.
  target_link_libraries(seedjudge_library_host PRIVATE seedjudge_common)
else()
  add_dependencies(seedjudge_library_host seedjudge_common)
  target_link_libraries(seedjudge_library_host PRIVATE
    $<TARGET_FILE:seedjudge_common> $<$<BOOL:${SEEDJUDGE_HAS_CUDA}>:CUDA::cudart_static> Threads::Threads)
  target_link_options(seedjudge_library_host PRIVATE
    LINKER:--gc-sections -static-libstdc++ -static-libgcc $<$<CONFIG:Release>:-s>)
endif()
set(library_host_file ${CMAKE_CURRENT_BINARY_DIR}/library_host)
add_custom_command(OUTPUT ${library_host_file} DEPENDS seedjudge_library_host
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:seedjudge_library_host> ${library_host_file})

set(header ${PROJECT_SOURCE_DIR}/solvers/seedjudge.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${header} host.py)
file(READ ${header} header_text)
file(READ host.py python_host_text)
configure_file(embedded.cpp.in embedded.cpp @ONLY)
add_library(seedjudge_embedded OBJECT ${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp)
set_target_properties(seedjudge_embedded PROPERTIES POSITION_INDEPENDENT_CODE ON)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp PROPERTIES OBJECT_DEPENDS ${library_host_file})
target_link_libraries(seedjudge_embedded PRIVATE seedjudge_flags)
target_sources(seedjudge_arena PRIVATE $<TARGET_OBJECTS:seedjudge_embedded>)

if(SEEDJUDGE_INSTALL)
  install(FILES ${header} TYPE INCLUDE)
endif()
