add_subdirectory(rules)
add_subdirectory(common)
