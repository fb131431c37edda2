cmake_minimum_required(VERSION 3.21)
project(minimal LANGUAGES CXX)

set(NETCORE_GIT_URL "" CACHE STRING "Fetch netcore from this repository, in place of an installed one")
if(NETCORE_GIT_URL)
  include(FetchContent)
  FetchContent_Declare(netcore GIT_REPOSITORY "${NETCORE_GIT_URL}" GIT_TAG HEAD)
  FetchContent_MakeAvailable(netcore)
elseif(NOT TARGET netcore::netcore)
  find_package(netcore CONFIG REQUIRED)
endif()

add_executable(minimal main.cpp)
target_link_libraries(minimal PRIVATE netcore::netcore)
