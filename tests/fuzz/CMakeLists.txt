if(NOT CMAKE_CXX_COMPILER_ID MATCHES "Clang")
  message(FATAL_ERROR "The fuzzers need clang: use the preset named sanitize")
endif()

# The tests link the same libraries, so those get only the counters, which cost little, and no tracing of comparisons.
foreach(library netcore walk_rules)
  target_compile_options(${library} PRIVATE -fsanitize-coverage=inline-8bit-counters,pc-table)
endforeach()

add_library(fuzz_support STATIC scenes.cpp)
target_include_directories(fuzz_support PUBLIC .. "${PROJECT_SOURCE_DIR}/netcore/src")
target_link_libraries(fuzz_support PUBLIC netcore::netcore walk_rules test_support)

add_executable(match_seeds match_seeds.cpp)
target_link_libraries(match_seeds PRIVATE fuzz_support)

file(GLOB fuzzers CONFIGURE_DEPENDS *_fuzzer.cpp)
foreach(source IN LISTS fuzzers)
  get_filename_component(name "${source}" NAME_WE)
  add_executable(${name} "${source}")
  target_compile_options(${name} PRIVATE -fsanitize=fuzzer)
  target_link_options(${name} PRIVATE -fsanitize=fuzzer)
  target_link_libraries(${name} PRIVATE fuzz_support)
endforeach()

target_link_libraries(enet_wire_fuzzer PRIVATE netcore_enet)
target_link_libraries(stored_files_fuzzer PRIVATE netcore_cli)
target_sources(stored_files_fuzzer PRIVATE "${PROJECT_SOURCE_DIR}/demo_game/app/platform/preferences.cpp"
                                           "${PROJECT_SOURCE_DIR}/demo_game/tools/bots/seat_file.cpp")
target_sources(web_headers_fuzzer PRIVATE "${PROJECT_SOURCE_DIR}/netcore/websocket/src/headers.cpp")
