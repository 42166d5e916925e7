seedjudge_program_tests(resident_tests .)

# They drive the real program. Each skips if it lacks Python, and the second if it lacks a GPU.
foreach(device cpu gpu)
  add_test(NAME ResidentSolvers.${device} COMMAND sh -c "command -v python3 || exit 77 && python3 -B \"$@\"" sh
    ${CMAKE_CURRENT_SOURCE_DIR}/solvers_test.py $<TARGET_FILE:seedjudge> ${device})
  set_tests_properties(ResidentSolvers.${device} PROPERTIES SKIP_RETURN_CODE 77)
endforeach()
