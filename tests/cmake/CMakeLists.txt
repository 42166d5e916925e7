add_test(NAME Build.IsForTheMachinesOwnGpus COMMAND ${CMAKE_COMMAND} -P ${CMAKE_CURRENT_SOURCE_DIR}/architectures.cmake)
