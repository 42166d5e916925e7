seedjudge_tests(contest_tests .)
target_link_libraries(contest_tests PRIVATE seedjudge::contest)

# These drive the real program over loopback. Each skips if it lacks Python, or a tool that it names.
foreach(script server durability outages network pages verdicts judged organiser)
  add_test(NAME Contest.${script} COMMAND sh -c "command -v python3 || exit 77 && python3 -B \"$@\"" sh
    ${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.py)
  set_tests_properties(Contest.${script} PROPERTIES SKIP_RETURN_CODE 77
    ENVIRONMENT "SEEDJUDGE=$<TARGET_FILE:seedjudge>;SCREENSHOTS=${CMAKE_CURRENT_BINARY_DIR}/screenshots")
endforeach()
