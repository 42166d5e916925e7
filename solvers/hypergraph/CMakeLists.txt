seedjudge_joint_sources(seedjudge_solvers
  estimates.cpp greedy.cpp part_groups.cpp partition_state.cpp solvers.cpp statistics.cpp subgraphs.cpp
  anneal/annealer.cpp anneal/cooling.cpp anneal/heat_bath.cpp anneal/layout.cpp
  balance/candidates.cpp balance/packing.cpp balance/packing_search.cpp balance/rebalance.cpp
  coarsen/edge_coarsener.cpp coarsen/hierarchy.cpp initial/hub_grouping.cpp initial/recursive_bisection.cpp
  search/exhaustive.cpp search/flat_plan.cpp search/multilevel_plan.cpp search/reduction.cpp search/search.cpp
  search/small_plan.cpp)
add_subdirectory(refine)
# The hot loops stand alone, where the compiler inlines more.
seedjudge_sources(seedjudge_solvers
  anneal/cpu_engine.cpp anneal/gpu_engine.cu anneal/lane_annealer.cpp
  coarsen/cpu_coarsener.cpp coarsen/gpu_coarsener.cu initial/bisection.cpp)

# Comparisons of floats vectorise only if they may not trap. No value changes.
set_source_files_properties(anneal/cpu_engine.cpp TARGET_DIRECTORY seedjudge_solvers
                            PROPERTIES COMPILE_OPTIONS -fno-trapping-math)
# Its vectors are passed only to functions that are inlined, so it does not matter how a call would pass them.
set_source_files_properties(anneal/lane_annealer.cpp TARGET_DIRECTORY seedjudge_solvers
                            PROPERTIES COMPILE_OPTIONS -Wno-psabi)

add_subdirectory(several_weights)
