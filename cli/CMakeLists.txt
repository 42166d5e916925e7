# Linked statically, so that the program runs where Boost is not installed.
set(Boost_USE_STATIC_LIBS ON)
find_package(Boost 1.74 CONFIG REQUIRED COMPONENTS program_options)

add_executable(seedjudge)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/arguments\\.cpp$")
seedjudge_joint_sources(seedjudge ${sources})
seedjudge_sources(seedjudge arguments.cpp)
target_compile_definitions(seedjudge PRIVATE SEEDJUDGE_VERSION="${PROJECT_VERSION}")
seedjudge_link_registrations(seedjudge)
target_link_libraries(seedjudge PRIVATE seedjudge::arena Boost::program_options)
set_target_properties(seedjudge PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
