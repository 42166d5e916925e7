seedjudge_tests(package_tests .)
target_link_libraries(package_tests PRIVATE seedjudge::arena nlohmann_json::nlohmann_json)
target_compile_definitions(package_tests PRIVATE SEEDJUDGE_PROGRAM="$<TARGET_FILE:seedjudge>")
add_dependencies(package_tests seedjudge)
