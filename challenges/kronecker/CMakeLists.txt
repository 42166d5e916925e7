seedjudge_joint_sources(seedjudge_challenges
  challenge.cpp characters.cpp columns.cpp freivalds.cpp instance_file.cpp jobs.cpp layout.cpp partition_text.cpp
  partitions.cpp published_files.cpp residue_table.cpp shards.cpp solution_file.cpp track.cpp verify_table.cpp
  verify_values.cpp wide.cpp)
seedjudge_sources(seedjudge_challenges products.cpp)
