set(NETCORE_WEBSOCKET AUTO CACHE STRING "Build netcore::websocket: ON, OFF, or AUTO if libwebsockets is found")

if(NETCORE_WEBSOCKET AND NOT WIN32)
  netcore_find_installed(websockets websockets_library)
endif()
if(NOT websockets_library)
  if(NETCORE_WEBSOCKET AND NOT NETCORE_WEBSOCKET STREQUAL "AUTO")
    message(FATAL_ERROR "NETCORE_WEBSOCKET needs a POSIX system, and libwebsockets 4.1 or later (libwebsockets-dev)")
  endif()
  return()
endif()
netcore_require(websockets)

add_library(netcore_websocket STATIC
  src/connection.cpp src/headers.cpp src/platform/tcp_listener.cpp src/site.cpp src/websocket.cpp)
add_library(netcore::websocket ALIAS netcore_websocket)
target_include_directories(netcore_websocket PUBLIC "$<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>"
                                             PRIVATE src ../src)
target_link_libraries(netcore_websocket PUBLIC netcore::netcore PRIVATE netcore_deps::websockets)
set_target_properties(netcore_websocket PROPERTIES EXPORT_NAME websocket POSITION_INDEPENDENT_CODE ON)
