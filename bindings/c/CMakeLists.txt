# The objects go into libnetcore_c, into the Godot extension, and into tests that also run C++ games.
file(GLOB sources CONFIGURE_DEPENDS src/*.cpp)
add_library(netcore_c_objects OBJECT ${sources})
target_include_directories(netcore_c_objects PUBLIC include)
target_link_libraries(netcore_c_objects PUBLIC netcore::netcore)
set_target_properties(netcore_c_objects PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                                   VISIBILITY_INLINES_HIDDEN ON)

# Makes a shared library export only the functions that match `pattern`. On Windows the sources mark those.
function(netcore_export_only target pattern)
  if(APPLE OR WIN32)
    return()
  endif()
  if(NETCORE_ENET_PACKAGE)
    # The system's ENet has to find netcore's stand-ins for its sockets. The packages have ENet compiled in.
    set(pattern "${pattern}; enet_*")
  else()
    target_link_options(${target} PRIVATE LINKER:--exclude-libs,ALL)
  endif()
  file(CONFIGURE OUTPUT ${target}.map CONTENT "{ global: ${pattern}; local: *; };\n")
  target_link_options(${target} PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/${target}.map")
endfunction()

add_library(netcore_c SHARED)
add_library(netcore::c ALIAS netcore_c)
target_include_directories(netcore_c INTERFACE include)
target_link_libraries(netcore_c PRIVATE netcore_c_objects)
if(WIN32)
  set_target_properties(netcore_c PROPERTIES PREFIX "")
endif()
netcore_export_only(netcore_c "netcore_*")
