seedjudge_joint_sources(seedjudge_arena folder.cpp run.cpp verify.cpp)
