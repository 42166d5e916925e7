seedjudge_layer(challenges seedjudge::common)
seedjudge_folders(seedjudge_challenges .)

seedjudge_subfolders()
