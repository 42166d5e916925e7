seedjudge_joint_sources(seedjudge_arena comparison.cpp duel.cpp export.cpp page.cpp runs.cpp wording.cpp)
seedjudge_sources(seedjudge_arena statistics.cpp)
