seedjudge_joint_sources(seedjudge_arena
  call_filter.cpp diagnosis.cpp environments.cpp imports.cpp jit_cache.cpp needs.cpp obstacles.cpp process.cpp
  run_path.cpp sandbox.cpp saves.cpp shell_syntax.cpp usage.cpp view.cpp)
