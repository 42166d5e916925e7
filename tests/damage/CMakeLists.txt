seedjudge_tests(damage_tests .)
target_link_libraries(damage_tests PRIVATE seedjudge::verifier)
