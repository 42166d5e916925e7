find_package(nlohmann_json 3.9 REQUIRED)
find_package(OpenSSL REQUIRED)

seedjudge_joint_sources(seedjudge_verifier
  audit.cpp bundle.cpp instances.cpp job.cpp journal_writer.cpp merge.cpp receipt.cpp recheck.cpp record.cpp repair.cpp
  seal.cpp tar.cpp writer.cpp)
seedjudge_sources(seedjudge_verifier format.cpp)
target_link_libraries(seedjudge_verifier PRIVATE nlohmann_json::nlohmann_json OpenSSL::Crypto)
# Optimising nlohmann/json fully takes much longer, and gains little.
set_source_files_properties(format.cpp TARGET_DIRECTORY seedjudge_verifier PROPERTIES COMPILE_OPTIONS -O1)
