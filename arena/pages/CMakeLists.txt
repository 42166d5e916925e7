seedjudge_joint_sources(seedjudge_arena figures.cpp html.cpp plot.cpp scale.cpp stylesheet.cpp)
