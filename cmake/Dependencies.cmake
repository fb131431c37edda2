# `netcore_require(NAME...)` defines the target netcore_deps::NAME from the first of these that there is:
#   1. the dependency's usual target, if your project has defined it
#   2. the source folder that NETCORE_<NAME>_SOURCE names
#   3. an installed package
#   4. the source folder NAME in NETCORE_SOURCES, which scripts/fetch-sources fills
#   5. the pinned release, which FetchContent downloads
# from_source/CMakeLists.txt compiles the sources.
include_guard(GLOBAL)

cmake_path(GET CMAKE_CURRENT_LIST_DIR PARENT_PATH netcore_checkout)
set(NETCORE_SOURCES "${netcore_checkout}/build/sources" CACHE PATH "Holds a folder of source for each dependency")

# MODULE is its name for pkg-config. PACKAGE is its name for find_package, which then defines TARGETS.
function(netcore_declare name)
  cmake_parse_arguments(given "" "MODULE;PACKAGE;GITHUB;SHA256" "TARGETS" ${ARGN})
  foreach(fact MODULE PACKAGE TARGETS GITHUB SHA256)
    set_property(GLOBAL PROPERTY netcore_${name}_${fact} "${given_${fact}}")
  endforeach()
endfunction()

netcore_declare(box2d PACKAGE box2d TARGETS box2d::box2d
  GITHUB erincatto/box2d/archive/v2.4.1.tar.gz
  SHA256 d6b4650ff897ee1ead27cf77a5933ea197cbeef6705638dd181adc2e816b23c2)
netcore_declare(cereal PACKAGE cereal TARGETS cereal::cereal
  GITHUB USCiLab/cereal/archive/v1.3.2.tar.gz
  SHA256 16a7ad9b31ba5880dac55d62b5d6f243c3ebc8d46a3514149e56b5e7ea81f85f)
netcore_declare(cli11 PACKAGE CLI11 TARGETS CLI11::CLI11
  GITHUB CLIUtils/CLI11/archive/v2.4.1.tar.gz
  SHA256 73b7ec52261ce8fe980a29df6b4ceb66243bb0b779451dbd3d014cfec9fdbb58)
netcore_declare(enet MODULE libenet
  GITHUB lsalzman/enet/archive/v1.3.18.tar.gz
  SHA256 28603c895f9ed24a846478180ee72c7376b39b4bb1287b73877e5eae7d96b0dd)
netcore_declare(fmt PACKAGE fmt TARGETS fmt::fmt
  GITHUB fmtlib/fmt/archive/10.1.1.tar.gz
  SHA256 78b8c0a72b1c35e4443a7e308df52498252d1cefc2b08c9a97bc9ee6cfe61f8b)
netcore_declare(googletest PACKAGE GTest TARGETS GTest::gmock GTest::gtest_main
  GITHUB google/googletest/releases/download/v1.16.0/googletest-1.16.0.tar.gz
  SHA256 78c676fc63881529bf97bf9d45948d905a66833fbfa5318ea2cd7478cb98f399)
netcore_declare(httplib MODULE cpp-httplib PACKAGE httplib TARGETS httplib::httplib
  GITHUB yhirose/cpp-httplib/archive/v0.18.7.tar.gz
  SHA256 b7b1e9e4e77565a5a9bc95e761d5df3e7c0e8ca37c90fd78b1b031bc6cb90fc1)
netcore_declare(imgui MODULE imgui # FindImGui.cmake makes its targets.
  GITHUB ocornut/imgui/archive/v1.92.2b.tar.gz
  SHA256 da3d453cce74e0fb3d67f8d798a2a8d04fcaf0b33ce0e0131d0695dfc4f64191)
netcore_declare(json PACKAGE nlohmann_json TARGETS nlohmann_json::nlohmann_json
  GITHUB nlohmann/json/archive/v3.11.3.tar.gz
  SHA256 0d8ef5af7f9794e3263480193c491549b2ba6cc74bb018906202ada498a79406)
netcore_declare(prometheus MODULE prometheus-cpp-core PACKAGE prometheus-cpp TARGETS prometheus-cpp::core
  GITHUB jupp0r/prometheus-cpp/archive/v1.0.1.tar.gz
  SHA256 593e028d401d3298eada804d252bc38d8cab3ea1c9e88bcd72095281f85e6d16)
netcore_declare(rapidcheck PACKAGE rapidcheck TARGETS rapidcheck
  GITHUB emil-e/rapidcheck/archive/ff6af6fc683159deb51c543b065eba14dfcf329b.tar.gz
  SHA256 f978132be070d6e0ae0be097c6cd5b65edeedf19f78c57158b2c43ffa412323d)
netcore_declare(sdl2 PACKAGE SDL2 TARGETS SDL2::SDL2
  GITHUB libsdl-org/SDL/releases/download/release-2.32.4/SDL2-2.32.4.tar.gz
  SHA256 f15b478253e1ff6dac62257ded225ff4e7d0c5230204ac3450f1144ee806f934)
netcore_declare(sodium MODULE libsodium PACKAGE unofficial-sodium TARGETS unofficial-sodium::sodium
  GITHUB jedisct1/libsodium/archive/1.0.18.tar.gz
  SHA256 d59323c6b712a1519a5daf710b68f5e7fde57040845ffec53850911f10a5d4f4)
netcore_declare(spdlog PACKAGE spdlog TARGETS spdlog::spdlog
  GITHUB gabime/spdlog/archive/v1.15.2.tar.gz
  SHA256 7a80896357f3e8e920e85e92633b14ba0f229c506e6f978578bdc35ba09e9a5d)
netcore_declare(stb MODULE stb
  GITHUB nothings/stb/archive/5c205738c191bcb0abc65c4febfa9bd25ff35234.tar.gz
  SHA256 cfeab9f800961882d6d22ddf36e965523b33002f4f937de08321304c9ba72af3)
netcore_declare(toml MODULE tomlplusplus PACKAGE tomlplusplus TARGETS tomlplusplus::tomlplusplus
  GITHUB marzer/tomlplusplus/archive/v3.4.0.tar.gz
  SHA256 8517f65938a4faae9ccf8ebb36631a38c1cadfb5efa85d9a72e15b9e97d25155)
netcore_declare(utf8proc MODULE libutf8proc PACKAGE utf8proc TARGETS utf8proc::utf8proc
  GITHUB JuliaStrings/utf8proc/archive/v2.9.0.tar.gz
  SHA256 18c1626e9fc5a2e192311e36b3010bfc698078f692888940f1fa150547abb0c1)
netcore_declare(websockets MODULE libwebsockets>=4.1) # Optional, so only ever taken from an installed package.

# Steps 1 to 3. Sets `result` to the targets to link, or to nothing if the dependency must be compiled.
function(netcore_find_installed name result)
  foreach(fact MODULE PACKAGE TARGETS)
    get_property(${fact} GLOBAL PROPERTY netcore_${name}_${fact})
  endforeach()
  string(REGEX REPLACE ";.*" "" usual_target "${TARGETS}")
  string(TOUPPER "NETCORE_${name}" prefix)
  set(${result} "" PARENT_SCOPE)

  if(NOT TARGET "${usual_target}" AND NOT ${prefix}_SOURCE)
    # Under Visual Studio or a cross compiler, pkg-config would name another compiler's libraries.
    if(MODULE AND NOT MSVC AND NOT CMAKE_CROSSCOMPILING)
      find_package(PkgConfig QUIET)
      if(PKG_CONFIG_FOUND)
        pkg_check_modules(${prefix} QUIET IMPORTED_TARGET GLOBAL ${MODULE})
      endif()
    endif()
    if(TARGET PkgConfig::${prefix})
      set(${result} PkgConfig::${prefix} PARENT_SCOPE)
    elseif(PACKAGE)
      find_package(${PACKAGE} CONFIG QUIET)
    endif()
  endif()
  if(TARGET "${usual_target}")
    set(${result} ${TARGETS} PARENT_SCOPE)
  endif()
endfunction()

# Steps 2, 4 and 5. Sets `result` to a folder.
function(netcore_find_source name result)
  string(TOUPPER "NETCORE_${name}_SOURCE" option)
  if(${option})
    if(NOT IS_DIRECTORY "${${option}}")
      message(FATAL_ERROR "${option} is ${${option}}, which is no folder")
    endif()
    set(folder "${${option}}")
  elseif(IS_DIRECTORY "${NETCORE_SOURCES}/${name}")
    set(folder "${NETCORE_SOURCES}/${name}")
  else()
    get_property(archive GLOBAL PROPERTY netcore_${name}_GITHUB)
    get_property(checksum GLOBAL PROPERTY netcore_${name}_SHA256)
    message(NOTICE "netcore takes ${name} from its pinned release. To use another, install it or set ${option}.")
    include(FetchContent)
    if(POLICY CMP0135)
      cmake_policy(SET CMP0135 NEW)
    endif()
    # With a SOURCE_SUBDIR that is not there, the archive is only unpacked.
    FetchContent_Declare(netcore_${name} URL "https://github.com/${archive}" URL_HASH SHA256=${checksum}
                         SOURCE_SUBDIR none)
    FetchContent_MakeAvailable(netcore_${name})
    FetchContent_GetProperties(netcore_${name} SOURCE_DIR folder)
  endif()
  message(STATUS "netcore compiles ${name} from ${folder}")
  set(${result} "${folder}" PARENT_SCOPE)
endfunction()

function(netcore_require)
  foreach(name IN LISTS ARGN)
    if(TARGET netcore_deps::${name})
      continue()
    endif()
    netcore_find_installed(${name} libraries)
    if(NOT libraries)
      set(libraries netcore_dep_${name})
      netcore_find_source(${name} folder)
      add_subdirectory("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/from_source" "${CMAKE_BINARY_DIR}/netcore-deps/${name}"
                       EXCLUDE_FROM_ALL)
    endif()
    # Being imported, it is only a name in netcore's installed package, which requires it again.
    add_library(netcore_deps::${name} INTERFACE IMPORTED GLOBAL)
    target_link_libraries(netcore_deps::${name} INTERFACE ${libraries})
  endforeach()
endfunction()
