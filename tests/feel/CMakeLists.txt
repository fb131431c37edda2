add_library(walk_feel STATIC feel.cpp)
target_include_directories(walk_feel PUBLIC .)
target_link_libraries(walk_feel PUBLIC netcore::testing walk_rules)
