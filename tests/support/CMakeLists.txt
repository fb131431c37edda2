add_library(test_support STATIC files.cpp process.cpp programs.cpp)
target_include_directories(test_support PUBLIC ..)
set_source_files_properties(programs.cpp PROPERTIES COMPILE_DEFINITIONS
  "PROGRAM_DIR=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\";SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
