seedjudge_layer(challenges seedjudge::common)
seedjudge_sources(seedjudge_challenges registry.cpp)

seedjudge_subfolders()
