seedjudge_folders(seedjudge_challenges . files table AS_ONE APART table/products.cpp)
