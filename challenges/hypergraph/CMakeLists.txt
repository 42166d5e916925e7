seedjudge_joint_sources(seedjudge_challenges
  balance_keys.cpp challenge.cpp feasibility.cpp file_lines.cpp formats.cpp greedy_bisection.cpp hashes.cpp
  hmetis_file.cpp hypergraph.cpp load.cpp matrix_model.cpp metis_file.cpp partition_file.cpp patoh_file.cpp verify.cpp)
# Alone, because Boost.Multiprecision is slow to compile. GCC 12 gives false warnings where it inlines that library.
seedjudge_sources(seedjudge_challenges balance.cpp)
set_source_files_properties(balance.cpp TARGET_DIRECTORY seedjudge_challenges PROPERTIES COMPILE_OPTIONS -fno-inline)
target_link_libraries(seedjudge_challenges PRIVATE Boost::headers)
add_subdirectory(generator)
