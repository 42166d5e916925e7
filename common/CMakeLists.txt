seedjudge_layer(common)
file(GLOB sources CONFIGURE_DEPENDS *.cpp files/*.cpp hashing/*.cpp system/*.cpp)
seedjudge_joint_sources(seedjudge_common ${sources} gpu/device.cpp)
seedjudge_folders(seedjudge_common report text APART report/json.cpp report/statistics.cpp text/format.cpp text/ini.cpp)
# The pages' stylesheet becomes a string literal.
file(READ report/page.css stylesheet)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS report/page.css)
configure_file(report/stylesheet.cpp.in stylesheet.cpp @ONLY)
seedjudge_sources(seedjudge_common ${CMAKE_CURRENT_BINARY_DIR}/stylesheet.cpp)
# A library's host takes only the few functions that it needs.
target_compile_options(seedjudge_common PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-ffunction-sections;-fdata-sections>")
set_source_files_properties(text/format.cpp PROPERTIES COMPILE_DEFINITIONS FMT_HEADER_ONLY)
target_link_libraries(seedjudge_common PUBLIC Threads::Threads
  PRIVATE Boost::headers nlohmann_json::nlohmann_json LibArchive::LibArchive OpenSSL::Crypto Utf8proc::Utf8proc
          ZLIB::ZLIB)
# Headers alone, which no user of the installed libraries needs.
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/encodedstream.h REQUIRED)
target_include_directories(seedjudge_common SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIR})
if(SEEDJUDGE_HAS_CUDA)
  seedjudge_sources(seedjudge_common gpu/cuda.cpp gpu/kernel_probe.cu gpu/vendor_library.cpp)
  # The static runtime lets the program start on a machine with no driver.
  target_link_libraries(seedjudge_common PUBLIC CUDA::cudart_static PRIVATE ${CMAKE_DL_LIBS})
endif()
