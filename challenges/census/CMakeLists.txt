# The decision procedure is the hot code, and nauty's header defines macros, so each compiles alone.
seedjudge_sources(seedjudge_challenges canonical.cpp decide.cpp)
seedjudge_joint_sources(seedjudge_challenges
  challenge.cpp checking.cpp checksums.cpp drawing.cpp extension.cpp graph.cpp instance.cpp instance_file.cpp
  published_files.cpp rainbow.cpp ranks.cpp recounts.cpp search_cost.cpp shards.cpp solution.cpp solution_file.cpp solution_text.cpp
  sweep.cpp verify.cpp verify_classes.cpp verify_sweep.cpp witnesses.cpp)
target_link_libraries(seedjudge_challenges PRIVATE Nauty::Nauty)
