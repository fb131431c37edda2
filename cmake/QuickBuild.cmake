# Most of a file's compile time goes into the headers and templates that its neighbours use too, so each folder of a
# target is compiled as one. Its files then cannot reuse a name, even in an unnamed namespace.

function(netcore_join_sources_in directory)
  get_directory_property(targets DIRECTORY "${directory}" BUILDSYSTEM_TARGETS)
  foreach(target IN LISTS targets)
    get_target_property(sources ${target} SOURCES)
    list(FILTER sources INCLUDE REGEX "\\.cpp$")
    list(LENGTH sources count)
    get_target_property(may_join ${target} UNITY_BUILD)
    if(count LESS 2 OR may_join STREQUAL "OFF")
      continue()
    endif()
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    # g++ takes the joined sources for headers, where an unnamed namespace would be a mistake.
    target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
    foreach(source IN LISTS sources)
      cmake_path(ABSOLUTE_PATH source BASE_DIRECTORY "${directory}")
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(GET folder FILENAME group)
      set_source_files_properties("${source}" DIRECTORY "${directory}" PROPERTIES UNITY_GROUP ${group})
    endforeach()
  endforeach()

  get_directory_property(children DIRECTORY "${directory}" SUBDIRECTORIES)
  list(FILTER children EXCLUDE REGEX "/from_source$")
  foreach(child IN LISTS children)
    netcore_join_sources_in("${child}")
  endforeach()
endfunction()

netcore_join_sources_in("${PROJECT_SOURCE_DIR}")
