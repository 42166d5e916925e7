seedjudge_layer(challenges seedjudge::common)
seedjudge_sources(seedjudge_challenges registry.cpp)

add_subdirectory(hypergraph)
