# For macOS, from the zig on the PATH. CMAKE_SYSTEM_PROCESSOR is arm64 or x86_64.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR "${CMAKE_SYSTEM_PROCESSOR}" CACHE STRING "")
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CMAKE_SYSTEM_PROCESSOR)
string(REPLACE arm64 aarch64 zig_target "${CMAKE_SYSTEM_PROCESSOR}-macos")
set(CMAKE_C_COMPILER zig cc -target ${zig_target})
set(CMAKE_CXX_COMPILER zig c++ -target ${zig_target})

foreach(language C CXX)
  set(CMAKE_${language}_ARCHIVE_CREATE "zig ar qcs <TARGET> <OBJECTS>")
  set(CMAKE_${language}_ARCHIVE_FINISH "")
endforeach()
set(CMAKE_INSTALL_NAME_TOOL /bin/false CACHE STRING "CMake wants one, but only shared libraries need it")

set(CMAKE_FIND_ROOT_PATH "${CMAKE_CURRENT_LIST_DIR}") # Where it finds nothing: this machine's libraries are no use.
foreach(kind INCLUDE LIBRARY PACKAGE)
  set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
