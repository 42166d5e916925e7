seedjudge_folders(seedjudge_challenges .)
