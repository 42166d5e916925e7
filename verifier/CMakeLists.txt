seedjudge_layer(verifier seedjudge::challenges)
seedjudge_sources(seedjudge_verifier judge.cpp)

seedjudge_subfolders()
