find_package(GTest REQUIRED)
include(GoogleTest)

# Tests spend their time in the libraries, so optimising their own code would only slow the build.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O0>)

# One program per folder, built from every source in it.
function(seedjudge_tests name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp ${folder}/*.cu)
  add_executable(${name})
  seedjudge_sources(${name} ${sources})
  target_link_libraries(${name} PRIVATE GTest::gtest_main)
  seedjudge_link_registrations(${name})
  # A folder's C++ files compile as one, which parses GoogleTest once.
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  gtest_discover_tests(${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST)
endfunction()

seedjudge_tests(cli_tests cli)
target_link_libraries(cli_tests PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(cli_tests PRIVATE SEEDJUDGE_PROGRAM="$<TARGET_FILE:seedjudge>")
add_dependencies(cli_tests seedjudge)

seedjudge_tests(arena_tests arena)
target_link_libraries(arena_tests PRIVATE seedjudge::arena)

seedjudge_tests(hypergraph_tests hypergraph)
seedjudge_tests(common_tests common)
seedjudge_tests(generator_tests generator)

seedjudge_tests(solver_tests solvers)
target_link_libraries(solver_tests PRIVATE nlohmann_json::nlohmann_json)

seedjudge_tests(sparse_tests sparse)

# It skips if the python3 on the path has no SciPy.
add_test(NAME SciPy.ReadsWhatWeWrite COMMAND sh -c "command -v python3 || exit 77 && python3 \"$@\"" sh
  ${CMAKE_CURRENT_SOURCE_DIR}/sparse/scipy_test.py $<TARGET_FILE:seedjudge>)
set_tests_properties(SciPy.ReadsWhatWeWrite PROPERTIES SKIP_RETURN_CODE 77)

seedjudge_subfolders()
