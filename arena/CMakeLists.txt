seedjudge_layer(arena seedjudge::verifier seedjudge::solvers)
target_link_libraries(seedjudge_arena PRIVATE Boost::headers)
seedjudge_joint_sources(seedjudge_arena
  attempt.cpp bench.cpp bench_fields.cpp external.cpp instance_source.cpp job_files.cpp jobs.cpp memory_cap.cpp
  output_guard.cpp selection.cpp swept_folder.cpp)
seedjudge_sources(seedjudge_arena json.cpp)
seedjudge_joint_sources(seedjudge_arena gpu_use.cpp)
target_link_libraries(seedjudge_arena PRIVATE nlohmann_json::nlohmann_json)

seedjudge_subfolders()
