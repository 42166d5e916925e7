seedjudge_program_tests(arena_tests . folder sandbox)

add_subdirectory(resident)
