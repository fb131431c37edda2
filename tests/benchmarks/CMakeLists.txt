add_executable(feel-benchmark feel_benchmark.cpp)
target_link_libraries(feel-benchmark PRIVATE walk_feel)

add_executable(join-benchmark join_benchmark.cpp)
target_link_libraries(join-benchmark PRIVATE walk_rules test_support)
