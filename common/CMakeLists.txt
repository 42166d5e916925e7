seedjudge_layer(common)
seedjudge_joint_sources(seedjudge_common
  blake3.cpp
  decimal.cpp descriptor.cpp device.cpp gzip.cpp input_file.cpp machine.cpp memory.cpp merkle.cpp output_file.cpp
  pages.cpp progress.cpp seed.cpp settings.cpp sha256.cpp text.cpp text_reader.cpp threads.cpp)
seedjudge_joint_sources(seedjudge_common disk.cpp encoding.cpp memory_file.cpp temporary_folder.cpp user_text.cpp)
target_link_libraries(seedjudge_common PUBLIC Threads::Threads PRIVATE OpenSSL::Crypto ZLIB::ZLIB)
if(SEEDJUDGE_HAS_CUDA)
  seedjudge_sources(seedjudge_common cuda.cpp vendor_library.cpp)
  # The static runtime lets the program start on a machine with no driver.
  target_link_libraries(seedjudge_common PUBLIC CUDA::cudart_static PRIVATE ${CMAKE_DL_LIBS})
endif()
