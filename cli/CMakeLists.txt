netcore_require(utf8proc)

add_library(netcore_cli STATIC file.cpp password.cpp text.cpp)
target_include_directories(netcore_cli PUBLIC ..)
target_compile_definitions(netcore_cli PRIVATE NETCORE_VERSION="${netcore_VERSION}")
target_link_libraries(netcore_cli PUBLIC netcore::netcore PRIVATE netcore_deps::utf8proc)
if(NOT EMSCRIPTEN) # A page has no command line.
  netcore_require(cli11)
  target_sources(netcore_cli PRIVATE command_line.cpp program.cpp)
  target_link_libraries(netcore_cli PUBLIC netcore_deps::cli11)
endif()

# What every program links to have its arguments, paths and environment in UTF-8.
add_library(netcore_manifest INTERFACE)
target_link_libraries(netcore_cli PUBLIC netcore_manifest)
if(WIN32)
  target_sources(netcore_cli PRIVATE platform/windows.cpp)
  target_link_libraries(netcore_cli PRIVATE ws2_32)
  add_library(netcore_resources OBJECT platform/windows.rc)
  target_include_directories(netcore_resources PRIVATE platform)
  # Linked as an object, since nothing would draw it out of a library.
  target_link_libraries(netcore_manifest INTERFACE netcore_resources $<TARGET_OBJECTS:netcore_resources>)
  target_link_options(netcore_manifest INTERFACE $<$<BOOL:${MSVC}>:/MANIFEST:NO>)
else()
  target_sources(netcore_cli PRIVATE platform/posix.cpp)
endif()
