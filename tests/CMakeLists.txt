find_package(GTest REQUIRED)
include(GoogleTest)

# Tests spend their time in the libraries, so optimising their own code would only slow the build.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O0>)
link_libraries(seedjudge::exact_arithmetic)

# Makes one program from every source in the listed folders.
function(seedjudge_tests name)
  add_executable(${name})
  seedjudge_folders(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE seedjudge::builtins GTest::gtest_main nlohmann_json::nlohmann_json)
  gtest_discover_tests(${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} DISCOVERY_MODE PRE_TEST)
endfunction()

# The same for tests that also start the program.
function(seedjudge_program_tests name)
  seedjudge_tests(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE seedjudge::runs)
  target_compile_definitions(${name} PRIVATE SEEDJUDGE_PROGRAM="$<TARGET_FILE:seedjudge>")
  add_dependencies(${name} seedjudge)
endfunction()

# The folders mirror those of the source. The challenges' folders make one program for each challenge.
seedjudge_tests(common_tests common)
seedjudge_tests(hypergraph_tests challenges/hypergraph verifier/hypergraph solvers/hypergraph)
seedjudge_tests(sparse_tests challenges/sparse verifier/sparse solvers/sparse)
seedjudge_program_tests(census_tests challenges/census verifier/census solvers/census)
seedjudge_program_tests(kronecker_tests challenges/kronecker verifier/kronecker solvers/kronecker)
seedjudge_program_tests(cli_tests cli package)

# It skips if the python3 on the path has no SciPy.
add_test(NAME SciPy.ReadsWhatWeWrite COMMAND sh -c "command -v python3 || exit 77 && python3 \"$@\"" sh
  ${CMAKE_CURRENT_SOURCE_DIR}/challenges/sparse/scipy_test.py $<TARGET_FILE:seedjudge>)
set_tests_properties(SciPy.ReadsWhatWeWrite PROPERTIES SKIP_RETURN_CODE 77)

add_test(NAME Build.IsForTheMachinesOwnGpus
  COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/package/architectures.cmake)

seedjudge_subfolders()
