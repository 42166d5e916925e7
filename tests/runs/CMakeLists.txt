# The real program, with a sharded toy challenge whose solver can be told to die, and a solver that crashes.
add_executable(runs_program toy/fragile.cpp toy/squares.cpp)
target_link_libraries(runs_program PRIVATE seedjudge::cli)
set_target_properties(runs_program PROPERTIES OUTPUT_NAME seedjudge)

seedjudge_tests(runs_tests .)
target_link_libraries(runs_tests PRIVATE seedjudge::runs)
target_compile_definitions(runs_tests PRIVATE
  SEEDJUDGE_PROGRAM="$<TARGET_FILE:runs_program>" OTHER_BUILD_FOLDER="$<TARGET_FILE_DIR:seedjudge>")
add_dependencies(runs_tests runs_program seedjudge)

seedjudge_program_tests(compare_and_tig_tests compare tig)
seedjudge_program_tests(workbench_tests workbench)
