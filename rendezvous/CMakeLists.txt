add_executable(netcore-rendezvous main.cpp)
target_link_libraries(netcore-rendezvous PRIVATE netcore_cli)
