add_subdirectory(rules)
add_subdirectory(common)
add_subdirectory(tools/bots)
add_subdirectory(tools/replay)
