seedjudge_layer(runs seedjudge::arena)
seedjudge_folders(seedjudge_runs . audit cluster compare identity store tig workbench APART identity/version.cpp store/format.cpp)
target_link_libraries(seedjudge_runs PRIVATE Boost::headers nlohmann_json::nlohmann_json OpenSSL::Crypto)
set_source_files_properties(identity/version.cpp PROPERTIES COMPILE_DEFINITIONS SEEDJUDGE_VERSION="${PROJECT_VERSION}")
# Optimising nlohmann/json fully takes much longer, and gains little.
set_source_files_properties(store/format.cpp PROPERTIES COMPILE_OPTIONS -O1)
