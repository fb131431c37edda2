cmake_minimum_required(VERSION 3.21)
project(netcore VERSION 0.1.0 DESCRIPTION "Frame sync and state sync from one set of rules" LANGUAGES CXX)

list(APPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(ProjectOptions)

add_subdirectory(netcore)
add_subdirectory(netcore/testing)
if(NETCORE_BUILD_DEMO)
  add_subdirectory(netcore/overlay)
endif()
if(NETCORE_BUILD_PROGRAMS)
  add_subdirectory(demo_game)
endif()

if(NETCORE_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
