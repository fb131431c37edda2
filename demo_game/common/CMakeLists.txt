find_package(CLI11 REQUIRED)

add_library(walk_common STATIC program.cpp)
target_compile_definitions(walk_common PRIVATE NETCORE_VERSION="${PROJECT_VERSION}")
target_link_libraries(walk_common PUBLIC walk_rules CLI11::CLI11)
