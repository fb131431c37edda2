# scripts/bench builds these.
add_executable(feel-benchmark EXCLUDE_FROM_ALL feel_benchmark.cpp)
target_link_libraries(feel-benchmark PRIVATE walk_feel)

add_executable(join-benchmark EXCLUDE_FROM_ALL join_benchmark.cpp)
target_link_libraries(join-benchmark PRIVATE walk_rules test_support)
add_executable(rollback-benchmark EXCLUDE_FROM_ALL rollback_benchmark.cpp)
target_link_libraries(rollback-benchmark PRIVATE duel_rules)
add_executable(army-benchmark EXCLUDE_FROM_ALL army_benchmark.cpp)
target_link_libraries(army-benchmark PRIVATE netcore::netcore)

netcore_require(enet)
add_executable(bare-relay EXCLUDE_FROM_ALL bare_relay.cpp)
target_link_libraries(bare-relay PRIVATE netcore_deps::enet)

add_executable(library-server EXCLUDE_FROM_ALL library_server.cpp)
target_link_libraries(library-server PRIVATE walk_rules)
add_executable(motion-benchmark EXCLUDE_FROM_ALL motion_benchmark.cpp)
target_link_libraries(motion-benchmark PRIVATE netcore::testing test_support)
add_executable(objects-benchmark EXCLUDE_FROM_ALL objects_benchmark.cpp)
target_link_libraries(objects-benchmark PRIVATE netcore::netcore test_support)
add_dependencies(objects-benchmark bare-relay)

add_executable(players-benchmark EXCLUDE_FROM_ALL players_benchmark.cpp)
target_link_libraries(players-benchmark PRIVATE walk_rules)

add_executable(rendezvous-benchmark EXCLUDE_FROM_ALL rendezvous_benchmark.cpp)
target_include_directories(rendezvous-benchmark PRIVATE "${PROJECT_SOURCE_DIR}/netcore/src")
target_link_libraries(rendezvous-benchmark PRIVATE netcore_cli)
add_executable(drain-benchmark EXCLUDE_FROM_ALL drain_benchmark.cpp)
target_link_libraries(drain-benchmark PRIVATE test_support)
add_dependencies(drain-benchmark netcore-server walk-bots)

find_package(benchmark REQUIRED)
add_executable(micro-benchmark EXCLUDE_FROM_ALL micro_benchmark.cpp)
target_include_directories(micro-benchmark PRIVATE "${PROJECT_SOURCE_DIR}/netcore/src")
target_link_libraries(micro-benchmark PRIVATE walk_rules benchmark::benchmark_main)
