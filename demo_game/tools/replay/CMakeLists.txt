netcore_require(json)

add_executable(walk-replay main.cpp)
target_link_libraries(walk-replay PRIVATE walk_rules netcore_cli netcore_deps::json)
