# Every object of every library but the command line's goes into one shared object.
get_property(layers GLOBAL PROPERTY SEEDJUDGE_LAYERS)
list(REMOVE_ITEM layers seedjudge::commands)
list(TRANSFORM layers REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE archives)
add_library(shared_core SHARED core.cpp)
target_link_options(shared_core PRIVATE LINKER:--whole-archive ${archives} LINKER:--no-whole-archive)
target_link_libraries(shared_core PRIVATE ${layers})

add_executable(shared_object_tests load_test.cpp)
target_compile_definitions(shared_object_tests PRIVATE SHARED_CORE="$<TARGET_FILE:shared_core>")
target_link_libraries(shared_object_tests PRIVATE GTest::gtest_main ${CMAKE_DL_LIBS})
add_dependencies(shared_object_tests shared_core)
gtest_discover_tests(shared_object_tests DISCOVERY_MODE PRE_TEST)
