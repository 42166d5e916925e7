seedjudge_tests(sandbox_tests .)
target_link_libraries(sandbox_tests PRIVATE seedjudge::arena nlohmann_json::nlohmann_json)
target_compile_definitions(sandbox_tests PRIVATE SEEDJUDGE_PROGRAM="$<TARGET_FILE:seedjudge>")
add_dependencies(sandbox_tests seedjudge)
