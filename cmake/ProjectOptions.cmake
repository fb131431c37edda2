option(NETCORE_BUILD_PROGRAMS "Build netcore-server, the Walk game and its headless tools" ${PROJECT_IS_TOP_LEVEL})
option(NETCORE_BUILD_DEMO "Build the overlay and walk-demo, which need SDL2 and Dear ImGui" ${NETCORE_BUILD_PROGRAMS})
option(NETCORE_BUILD_OVERLAY "Build netcore::overlay also without the demo; it needs Dear ImGui" OFF)
option(NETCORE_BUILD_SERVER_APP "Build netcore::server_app also without the programs" OFF)
option(NETCORE_BUILD_C_API "Build libnetcore_c, for games in other languages" ${NETCORE_BUILD_PROGRAMS})
option(NETCORE_BUILD_TESTS "Build the tests, which need the programs" ${NETCORE_BUILD_PROGRAMS})
option(NETCORE_BUILD_FUZZERS "Build the fuzzers, which need clang" OFF)
option(NETCORE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
# Who builds only the library will not edit it.
set(library_only ON)
if(NETCORE_BUILD_PROGRAMS)
  set(library_only OFF)
endif()
option(NETCORE_QUICK_BUILD "Shorten a cold build: join each folder's sources, and leave the tests' own code unoptimised"
       ${library_only})
option(NETCORE_WARNINGS_AS_ERRORS "Fail the build on a warning" OFF)
option(NETCORE_PORTABLE_POSIX "On Linux, call only what macOS has too, to test that code" OFF)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

if(NOT NETCORE_BUILD_PROGRAMS AND (NETCORE_BUILD_DEMO OR NETCORE_BUILD_TESTS))
  message(FATAL_ERROR "NETCORE_BUILD_DEMO and NETCORE_BUILD_TESTS need NETCORE_BUILD_PROGRAMS")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# The empty expression keeps Visual Studio from adding a folder for each configuration.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin$<0:>")

if(MSVC)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:/W3;/MP>")
  return()
endif()

add_compile_options("$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra;-Wpedantic;-Wshadow;-Wconversion>"
                    $<$<COMPILE_LANGUAGE:CXX>:-Wno-missing-field-initializers>)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # At -O3 it takes `"text" + std::string{}` for an overlapping copy.
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wno-restrict>)
endif()
if(MINGW)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Wa,-mbig-obj>)
  add_link_options(-static) # So that a program needs no DLL beside it.
endif()
if(NETCORE_WARNINGS_AS_ERRORS)
  add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-Werror>)
endif()

if(NETCORE_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer)
  # These checks on every use of a pointer add half to the compile time, and ASan sees most of what they would.
  add_compile_options(-fno-sanitize=alignment,null,object-size,pointer-overflow,vptr)
  add_compile_definitions(NETCORE_SANITIZED _GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=address,undefined)
endif()
