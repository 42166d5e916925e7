seedjudge_layer(solvers seedjudge::challenges)
seedjudge_joint_sources(seedjudge_solvers budget.cpp estimates.cpp solver.cpp)

seedjudge_subfolders()
