seedjudge_tests(tig_tests .)
target_link_libraries(tig_tests PRIVATE seedjudge::arena nlohmann_json::nlohmann_json)
target_compile_definitions(tig_tests PRIVATE SEEDJUDGE_PROGRAM="$<TARGET_FILE:seedjudge>")
add_dependencies(tig_tests seedjudge)
