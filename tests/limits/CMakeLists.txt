# It drives the program, and joins its tests so that their headers are parsed once.
target_sources(cli_tests PRIVATE limits_test.cpp)
