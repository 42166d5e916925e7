seedjudge_layer(challenges seedjudge::common)
seedjudge_joint_sources(seedjudge_challenges handout.cpp name_tag.cpp output_check.cpp registry.cpp)

seedjudge_subfolders()
