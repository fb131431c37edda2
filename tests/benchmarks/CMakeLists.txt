add_executable(feel-benchmark feel_benchmark.cpp)
target_link_libraries(feel-benchmark PRIVATE walk_feel)
