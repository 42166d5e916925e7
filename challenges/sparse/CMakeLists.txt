seedjudge_folders(seedjudge_challenges . files generator AS_ONE)
