find_package(nlohmann_json REQUIRED)

add_executable(walk-replay main.cpp)
target_link_libraries(walk-replay PRIVATE walk_rules netcore_cli nlohmann_json::nlohmann_json)
