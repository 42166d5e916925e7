seedjudge_joint_sources(seedjudge_arena
  batch.cpp file_tree.cpp gpu_workers.cpp long_job.cpp progress.cpp ranks.cpp replay.cpp run_folder.cpp run_job.cpp
  share.cpp solver_files.cpp summary.cpp)
seedjudge_sources(seedjudge_arena version.cpp)
set_source_files_properties(version.cpp TARGET_DIRECTORY seedjudge_arena
  PROPERTIES COMPILE_DEFINITIONS SEEDJUDGE_VERSION="${PROJECT_VERSION}")
