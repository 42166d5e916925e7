seedjudge_layer(challenges seedjudge::common)
seedjudge_sources(seedjudge_challenges challenge.cpp)

add_subdirectory(hypergraph)
