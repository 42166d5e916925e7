seedjudge_layer(solvers seedjudge::challenges)
seedjudge_folders(seedjudge_solvers .)

seedjudge_subfolders()
