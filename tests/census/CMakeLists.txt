seedjudge_tests(census_tests .)
target_link_libraries(census_tests PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(census_tests PRIVATE SEEDJUDGE_PROGRAM="$<TARGET_FILE:seedjudge>")
add_dependencies(census_tests seedjudge)
