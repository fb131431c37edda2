# Most of a cold build would go into the tests' own code, which is not worth optimising: the library under it still is.
# All test programs share one precompiled header.

set(quick_options -O0)
if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  list(APPEND quick_options -fpch-instantiate-templates "SHELL:-Xclang -fno-pch-timestamp")
else()
  # A suite whose own flags do not suit the header only builds more slowly.
  list(APPEND quick_options -Wno-error=invalid-pch)
endif()

file(CONFIGURE OUTPUT test_headers.cpp CONTENT "")
add_library(test_headers OBJECT "${CMAKE_CURRENT_BINARY_DIR}/test_headers.cpp")
target_link_libraries(test_headers PRIVATE netcore::netcore netcore_deps::googletest)
target_compile_options(test_headers PRIVATE ${quick_options})
target_precompile_headers(test_headers PRIVATE
  <gmock/gmock.h> <gtest/gtest.h> <netcore/netcore.hpp> <filesystem> <fstream> <random> <thread>)
# g++ knows a `#pragma once` header by its date too, so a precompiled header from a cache fails in a fresh clone.
set_target_properties(test_headers PROPERTIES CXX_COMPILER_LAUNCHER "")
target_compile_options(test_support PRIVATE -O0)

function(netcore_compile_quickly target)
  target_compile_options(${target} PRIVATE ${quick_options})
  target_precompile_headers(${target} REUSE_FROM test_headers)
endfunction()
