find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

add_executable(walk-bots crowd.cpp main.cpp player.cpp report.cpp seat_file.cpp)
target_link_libraries(walk-bots PRIVATE walk_rules netcore_cli nlohmann_json::nlohmann_json Threads::Threads)
