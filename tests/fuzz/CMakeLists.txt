# The targets are built everywhere, so that every build replays the corpus and the findings.
file(GLOB sources CONFIGURE_DEPENDS targets/*.cpp)
add_library(fuzz_targets OBJECT ${sources})
set_target_properties(fuzz_targets PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(fuzz_targets PUBLIC seedjudge::contest OpenSSL::Crypto)

seedjudge_tests(fuzz_tests .)
target_link_libraries(fuzz_tests PRIVATE fuzz_targets)

if(SEEDJUDGE_FUZZ)
  # Coverage is traced only where input is parsed and verified, as it makes solvers several times slower.
  foreach(layer common challenges verifier arena runs contest)
    target_compile_options(seedjudge_${layer} PRIVATE
      -fsanitize=fuzzer-no-link -fsanitize-coverage-ignorelist=${CMAKE_CURRENT_SOURCE_DIR}/untraced.txt)
  endforeach()
  set_source_files_properties(${PROJECT_SOURCE_DIR}/arena/folder/manifest.cpp ${PROJECT_SOURCE_DIR}/arena/folder/exclusions.cpp
    TARGET_DIRECTORY seedjudge_arena PROPERTIES COMPILE_OPTIONS -fsanitize=fuzzer-no-link)
  add_executable(fuzz program/fuzz.cpp)
  target_link_libraries(fuzz PRIVATE fuzz_targets)
  target_link_libraries(fuzz PRIVATE seedjudge::builtins)
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer LINKER:--wrap=_Znwm,--wrap=mmap)
  set_target_properties(fuzz PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
