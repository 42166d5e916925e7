seedjudge_sources(seedjudge_challenges
  ../greedy_bisection.cpp finish_instance.cpp generator.cpp quadratic_tables.cpp recipe.cpp sample_reference.cpp
  stable_order.cpp xorwow.cpp)
