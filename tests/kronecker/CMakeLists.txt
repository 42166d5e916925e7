seedjudge_tests(kronecker_tests .)
target_link_libraries(kronecker_tests PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(kronecker_tests PRIVATE SEEDJUDGE_PROGRAM="$<TARGET_FILE:seedjudge>")
add_dependencies(kronecker_tests seedjudge)
