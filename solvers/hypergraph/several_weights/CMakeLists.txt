seedjudge_joint_sources(seedjudge_solvers chain.cpp cycles.cpp demands.cpp exchanges.cpp partitioner.cpp)
