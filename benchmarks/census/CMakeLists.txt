add_executable(census_frontier frontier.cpp)
target_link_libraries(census_frontier PRIVATE seedjudge::challenges)
