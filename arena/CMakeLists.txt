seedjudge_layer(arena seedjudge::verifier seedjudge::solvers)
seedjudge_folders(seedjudge_arena . bench doctor external folder sandbox APART json.cpp)
target_link_libraries(seedjudge_arena PRIVATE Boost::headers nlohmann_json::nlohmann_json Seccomp::Seccomp)

add_subdirectory(challenge)
add_subdirectory(resident)
