# targets.py builds this against the installed package. Here it is only checked.
add_library(python_calls OBJECT calls.cpp)
target_link_libraries(python_calls PRIVATE seedjudge::flags)
target_compile_options(python_calls PRIVATE -O0)
