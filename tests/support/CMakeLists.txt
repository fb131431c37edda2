add_library(test_support STATIC files.cpp network_namespace.cpp process.cpp programs.cpp script.cpp)
target_link_libraries(test_support PUBLIC netcore::netcore)
target_include_directories(test_support PUBLIC ..)
set_source_files_properties(programs.cpp PROPERTIES COMPILE_DEFINITIONS
  "PROGRAM_DIR=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\";SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
