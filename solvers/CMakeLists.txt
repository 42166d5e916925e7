seedjudge_layer(solvers seedjudge::challenges)
seedjudge_sources(seedjudge_solvers solver.cpp)

add_subdirectory(hypergraph)
