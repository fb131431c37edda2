netcore_add_tests(record_tests netcore::testing walk_rules walk-replay)

add_executable(golden-recorder EXCLUDE_FROM_ALL golden/record.cpp walk_match.cpp)
target_include_directories(golden-recorder PRIVATE "${PROJECT_SOURCE_DIR}/netcore/src")
target_link_libraries(golden-recorder PRIVATE walk_rules)
add_custom_target(record-golden-match golden-recorder WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/golden")

# Only scripts/check-determinism links this. Compiling it here keeps it in step with the headers.
add_library(golden_player OBJECT golden/play.cpp)
target_include_directories(golden_player PRIVATE "${PROJECT_SOURCE_DIR}/netcore/src")
target_link_libraries(golden_player PRIVATE walk_rules)
