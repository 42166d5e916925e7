# The decision procedure is the hot code, and nauty's header defines macros, so each compiles alone.
seedjudge_folders(seedjudge_challenges . files graphs search AS_ONE APART graphs/canonical.cpp search/decide.cpp)
target_link_libraries(seedjudge_challenges PRIVATE Nauty::Nauty)
