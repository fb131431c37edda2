# ENet's protocol runs over netcore's sockets and clock: netcore/src/transport/enet_platform.cpp stands in for ENet's
# own platform file. There are two ways to link that:
#   - Ahead of the packaged shared library, if a check shows that the library then calls netcore's functions.
#   - With ENet's portable files, compiled from a source folder under names of their own.
# This makes the target netcore_enet for code that includes ENet's headers, and sets NETCORE_ENET_PACKAGE to the
# pkg-config name that users of a static netcore must link, if any.

# Sets `result` to whether the packaged library's calls can be taken over. Ubuntu's -Bsymbolic-functions prevents it.
function(netcore_check_packaged_enet result)
  set(${result} FALSE PARENT_SCOPE)
  netcore_find_installed(enet CMAKE_REQUIRED_LIBRARIES)
  if(NOT CMAKE_REQUIRED_LIBRARIES)
    return()
  endif()
  include(CheckCXXSourceRuns)
  check_cxx_source_runs([[
    #include <enet/enet.h>
    static bool called = false;
    __attribute__((visibility("default"))) ENetSocket enet_socket_create(ENetSocketType) {
      called = true;
      return ENET_SOCKET_NULL;
    }
    int main() {
      enet_host_destroy(enet_host_create(nullptr, 1, 1, 0, 0));
      return called ? 0 : 1;
    }]] NETCORE_CAN_SHARE_ENET)
  set(${result} "${NETCORE_CAN_SHARE_ENET}" PARENT_SCOPE)
endfunction()

function(netcore_compile_enet library folder)
  if(NOT EXISTS "${folder}/protocol.c")
    message(FATAL_ERROR "${folder} is not ENet's source folder: it has no protocol.c")
  endif()
  # Each function gets a prefix, so that this copy and any other in the process never meet.
  foreach(header enet list callbacks)
    file(STRINGS "${folder}/include/enet/${header}.h" declarations REGEX "^(ENET_API|extern) .*\\(")
    string(REGEX MATCHALL "enet_[a-z0-9_]+ *\\(" names "${declarations}")
    list(TRANSFORM names REPLACE "^([a-z0-9_]+).*" "\\1=netcore_\\1")
    target_compile_definitions(netcore_enet INTERFACE ${names})
  endforeach()
  target_include_directories(netcore_enet SYSTEM INTERFACE "${folder}/include")

  set(sources callbacks.c host.c list.c packet.c peer.c protocol.c)
  list(TRANSFORM sources PREPEND "${folder}/")
  add_library(netcore_enet_objects OBJECT ${sources})
  target_link_libraries(netcore_enet_objects PRIVATE netcore_enet)
  target_compile_options(netcore_enet_objects PRIVATE -w $<$<NOT:$<BOOL:${MSVC}>>:-fno-sanitize=undefined>)
  set_target_properties(netcore_enet_objects PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden
                                                        EXPORT_COMPILE_COMMANDS OFF)
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:netcore_enet_objects>)
endfunction()

add_library(netcore_enet INTERFACE)
target_link_libraries(netcore PRIVATE $<BUILD_INTERFACE:netcore_enet>)

netcore_check_packaged_enet(can_share)
if(can_share)
  netcore_require(enet)
  target_include_directories(netcore_enet SYSTEM INTERFACE ${NETCORE_ENET_INCLUDE_DIRS})
  target_compile_definitions(netcore PRIVATE NETCORE_SHARES_ENET)
  target_link_libraries(netcore PRIVATE netcore_deps::enet ${CMAKE_DL_LIBS})
  set(NETCORE_ENET_PACKAGE libenet CACHE INTERNAL "")
else()
  enable_language(C)
  netcore_find_source(enet enet_source)
  netcore_compile_enet(netcore "${enet_source}")
  set(NETCORE_ENET_PACKAGE "" CACHE INTERNAL "")
endif()
