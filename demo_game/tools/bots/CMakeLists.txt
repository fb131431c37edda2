netcore_require(json)
find_package(Threads REQUIRED)

add_executable(walk-bots crowd.cpp main.cpp player.cpp report.cpp seat_file.cpp)
target_link_libraries(walk-bots PRIVATE walk_rules netcore_cli netcore_deps::json Threads::Threads)
