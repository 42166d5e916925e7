seedjudge_tests(compare_tests .)
target_link_libraries(compare_tests PRIVATE seedjudge::arena nlohmann_json::nlohmann_json)
target_compile_definitions(compare_tests PRIVATE SEEDJUDGE_PROGRAM="$<TARGET_FILE:seedjudge>")
add_dependencies(compare_tests seedjudge)
