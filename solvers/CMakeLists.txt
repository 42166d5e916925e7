seedjudge_layer(solvers seedjudge::challenges)
seedjudge_sources(seedjudge_solvers budget.cpp solver.cpp)

seedjudge_subfolders()
