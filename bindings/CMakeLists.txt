enable_language(C)
add_subdirectory(c)
if(NETCORE_GODOT_HEADERS)
  add_subdirectory(godot)
endif()

# scripts/bindings builds these by name.
add_executable(sumo_peer EXCLUDE_FROM_ALL tests/peer.cpp)
target_link_libraries(sumo_peer PRIVATE netcore::netcore)

add_executable(bindings_benchmark EXCLUDE_FROM_ALL benchmark/main.cpp benchmark/drift.c)
target_link_libraries(bindings_benchmark PRIVATE netcore::netcore netcore::c)
