seedjudge_layer(common)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/(cuda|vendor_library)\\.cpp$")
seedjudge_joint_sources(seedjudge_common ${sources})
target_link_libraries(seedjudge_common PUBLIC Threads::Threads PRIVATE LibArchive::LibArchive OpenSSL::Crypto ZLIB::ZLIB)
# Headers alone, which no user of the installed libraries needs.
find_path(RAPIDJSON_INCLUDE_DIR rapidjson/encodedstream.h REQUIRED)
target_include_directories(seedjudge_common SYSTEM PRIVATE ${RAPIDJSON_INCLUDE_DIR})
if(SEEDJUDGE_HAS_CUDA)
  seedjudge_sources(seedjudge_common cuda.cpp kernel_probe.cu vendor_library.cpp)
  # The static runtime lets the program start on a machine with no driver.
  target_link_libraries(seedjudge_common PUBLIC CUDA::cudart_static PRIVATE ${CMAKE_DL_LIBS})
endif()
