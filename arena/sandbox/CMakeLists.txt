seedjudge_joint_sources(seedjudge_arena
  call_filter.cpp needs.cpp process.cpp sandbox.cpp saves.cpp usage.cpp view.cpp)
