seedjudge_layer(verifier seedjudge::challenges)
seedjudge_folders(seedjudge_verifier .)

seedjudge_subfolders()
