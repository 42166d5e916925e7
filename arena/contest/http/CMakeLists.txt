# Only these files read Asio and Beast.
seedjudge_joint_sources(seedjudge_contest acceptor.cpp connection.cpp exchange.cpp server.cpp url.cpp)
