seedjudge_layer(verifier seedjudge::challenges)
seedjudge_joint_sources(seedjudge_verifier judge.cpp recount_cost.cpp)

seedjudge_subfolders()
