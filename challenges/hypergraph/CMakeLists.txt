seedjudge_folders(seedjudge_challenges . balance files AS_ONE APART balance/limits.cpp)
seedjudge_folders(seedjudge_challenges generator APART generator/cpu/lane_scan.cpp generator/cpu/sample_cpu.cpp)
# GCC 12 gives false warnings where it inlines Boost.Multiprecision.
set_source_files_properties(balance/limits.cpp TARGET_DIRECTORY seedjudge_challenges PROPERTIES COMPILE_OPTIONS -fno-inline)
target_link_libraries(seedjudge_challenges PRIVATE Boost::headers)
