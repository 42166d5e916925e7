seedjudge_layer(challenges seedjudge::common)
seedjudge_sources(seedjudge_challenges registry.cpp)

add_subdirectory(hypergraph)
add_subdirectory(sparse)
add_subdirectory(spgemm)
add_subdirectory(transpose)
