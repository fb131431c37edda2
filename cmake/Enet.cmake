# ENet's protocol runs over netcore's sockets and clock: netcore/src/transport/enet_platform.cpp stands in for ENet's
# own platform file. There are two ways to link that:
#   - Ahead of the packaged shared library, if a check shows that the library then calls netcore's functions.
#   - With ENet's portable files, compiled from a source folder under names of their own.
# This makes the target netcore_enet for code that includes ENet's headers, and sets NETCORE_ENET_PACKAGE to the
# pkg-config name that users of a static netcore must link, if any.

set(NETCORE_ENET_SOURCE "" CACHE PATH "A folder of ENet's source, to compile in place of the packaged library")

# Sets `result` to whether the packaged library's calls can be taken over. Ubuntu's -Bsymbolic-functions prevents it.
function(netcore_check_packaged_enet result)
  set(${result} FALSE PARENT_SCOPE)
  if(NOT NETCORE_ENET_FOUND OR CMAKE_CROSSCOMPILING)
    return()
  endif()
  include(CheckCXXSourceRuns)
  set(CMAKE_REQUIRED_LIBRARIES PkgConfig::NETCORE_ENET)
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
    message(FATAL_ERROR "NETCORE_ENET_SOURCE must name ENet's source folder, but there is no ${folder}/protocol.c")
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
  target_compile_options(netcore_enet_objects PRIVATE -w -fno-sanitize=undefined)
  set_target_properties(netcore_enet_objects PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden
                                                        EXPORT_COMPILE_COMMANDS OFF)
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:netcore_enet_objects>)
endfunction()

add_library(netcore_enet INTERFACE)
target_link_libraries(netcore PRIVATE $<BUILD_INTERFACE:netcore_enet>)

set(enet_source "${NETCORE_ENET_SOURCE}")
if(NOT enet_source)
  pkg_check_modules(NETCORE_ENET IMPORTED_TARGET libenet)
  netcore_check_packaged_enet(can_share)
  if(NOT can_share)
    set(enet_source "${PROJECT_SOURCE_DIR}/build/enet-source")
    if(NOT EXISTS "${enet_source}")
      message(FATAL_ERROR "The packaged ENet is missing, or linked so that netcore cannot give it a socket. Run "
                          "${PROJECT_SOURCE_DIR}/scripts/fetch-enet, or set NETCORE_ENET_SOURCE to a folder of ENet 1.3's source.")
    endif()
  endif()
endif()

if(enet_source)
  message(STATUS "netcore compiles ENet from ${enet_source}")
  enable_language(C)
  netcore_compile_enet(netcore "${enet_source}")
  set(NETCORE_ENET_PACKAGE "" CACHE INTERNAL "")
else()
  message(STATUS "netcore uses the packaged ENet ${NETCORE_ENET_VERSION}")
  target_include_directories(netcore_enet SYSTEM INTERFACE ${NETCORE_ENET_INCLUDE_DIRS})
  target_compile_definitions(netcore PRIVATE NETCORE_SHARES_ENET)
  target_link_libraries(netcore PRIVATE PkgConfig::NETCORE_ENET ${CMAKE_DL_LIBS})
  set(NETCORE_ENET_PACKAGE libenet CACHE INTERNAL "")
endif()
