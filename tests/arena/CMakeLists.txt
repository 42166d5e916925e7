seedjudge_program_tests(arena_tests . challenge folder sandbox)

add_subdirectory(resident)
