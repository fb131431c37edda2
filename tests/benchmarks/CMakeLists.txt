add_executable(feel-benchmark feel_benchmark.cpp)
target_link_libraries(feel-benchmark PRIVATE walk_feel)

add_executable(join-benchmark join_benchmark.cpp)
target_link_libraries(join-benchmark PRIVATE walk_rules test_support)
add_executable(rollback-benchmark rollback_benchmark.cpp)
target_link_libraries(rollback-benchmark PRIVATE duel_rules)
add_executable(army-benchmark army_benchmark.cpp)
target_link_libraries(army-benchmark PRIVATE netcore::netcore)
