get_property(layers GLOBAL PROPERTY SEEDJUDGE_LAYERS)
seedjudge_layer(commands ${layers})
seedjudge_folders(seedjudge_commands . commands help options reports APART options/arguments.cpp)
add_subdirectory(scaffold)
target_compile_definitions(seedjudge_commands PRIVATE SEEDJUDGE_VERSION="${PROJECT_VERSION}")
target_link_libraries(seedjudge_commands PRIVATE Boost::program_options)
# No time is spent here, and more optimisation would only slow the build.
target_compile_options(seedjudge_commands PRIVATE $<$<CONFIG:Release>:-Og>)

seedjudge_whole_layers(builtins seedjudge::solvers seedjudge::verifier seedjudge::challenges)
seedjudge_whole_layers(cli seedjudge::commands seedjudge::solvers seedjudge::verifier seedjudge::challenges)

add_executable(seedjudge program/program.cpp)
target_link_libraries(seedjudge PRIVATE seedjudge::cli)
set_target_properties(seedjudge PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_executable(seedjudge::seedjudge ALIAS seedjudge)
