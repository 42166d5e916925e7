seedjudge_sources(seedjudge_solvers balance/packing.cpp balance/rebalance.cpp greedy.cpp partition_state.cpp solvers.cpp)
