add_executable(netcore-server main.cpp)
target_link_libraries(netcore-server PRIVATE netcore::server_app walk_rules)
