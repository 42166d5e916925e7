seedjudge_folders(seedjudge_verifier .)
