seedjudge_joint_sources(seedjudge_challenges
  balance.cpp challenge.cpp feasibility.cpp greedy_bisection.cpp hashes.cpp hmetis_file.cpp hypergraph.cpp load.cpp
  metis_file.cpp partition_file.cpp verify.cpp)
add_subdirectory(generator)
