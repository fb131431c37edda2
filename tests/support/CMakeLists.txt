file(GLOB sources CONFIGURE_DEPENDS *.cpp ${system_folder}/*.cpp)
add_library(test_support STATIC ${sources})
target_link_libraries(test_support PUBLIC netcore::netcore netcore_manifest)
target_include_directories(test_support PUBLIC ..)
set_source_files_properties(programs.cpp PROPERTIES COMPILE_DEFINITIONS
  "PROGRAM_DIR=\"${CMAKE_RUNTIME_OUTPUT_DIRECTORY}\";SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
