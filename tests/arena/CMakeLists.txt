seedjudge_program_tests(arena_tests . sandbox)
