seedjudge_joint_sources(seedjudge_solvers flow_network.cpp flows.cpp fm.cpp in_groups.cpp pair_cutter.cpp)
