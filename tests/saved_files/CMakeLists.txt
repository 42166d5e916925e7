# These drive the program, and join its tests so that their headers are parsed once.
target_sources(cli_tests PRIVATE paths_test.cpp spellings_test.cpp)
target_link_libraries(cli_tests PRIVATE seedjudge::arena)
