seedjudge_joint_sources(seedjudge_challenges
  challenge.cpp instance.cpp projection_check.cpp random_vector.cpp row_check.cpp verify.cpp)
