seedjudge_joint_sources(seedjudge_verifier benchmark.cpp commitment.cpp json_text.cpp solution_string.cpp)
target_link_libraries(seedjudge_verifier PRIVATE nlohmann_json::nlohmann_json OpenSSL::Crypto)
