seedjudge_layer(solvers seedjudge::challenges)
seedjudge_sources(seedjudge_solvers budget.cpp solver.cpp)

add_subdirectory(hypergraph)
add_subdirectory(sparse)
add_subdirectory(spgemm)
add_subdirectory(transpose)
