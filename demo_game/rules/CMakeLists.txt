set(built_in_maps "")
foreach(name IN ITEMS courtyard warren ring) # The first is the default.
  set(file "${PROJECT_SOURCE_DIR}/assets/maps/${name}.map")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  file(READ "${file}" text)
  string(APPEND built_in_maps "{\"${name}\", R\"map(${text})map\"},\n")
endforeach()
configure_file(built_in_maps.cpp.in built_in_maps.cpp @ONLY)

add_library(walk_rules STATIC
  bot.cpp bump.cpp bump_tally.cpp chaser.cpp gems.cpp map.cpp map_file.cpp referee.cpp rounds.cpp walk.cpp walker.cpp
  "${CMAKE_CURRENT_BINARY_DIR}/built_in_maps.cpp")
target_include_directories(walk_rules PUBLIC "${PROJECT_SOURCE_DIR}/demo_game")
target_link_libraries(walk_rules PUBLIC netcore::netcore PRIVATE netcore_cli)
