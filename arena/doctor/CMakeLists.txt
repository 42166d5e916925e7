seedjudge_joint_sources(seedjudge_arena self_check.cpp survey.cpp)
