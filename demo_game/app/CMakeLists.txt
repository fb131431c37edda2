netcore_require(stb)
find_package(Threads REQUIRED)

# The art and the sounds are compiled in, so that the program runs from any folder.
set(embedded "")
foreach(asset art/sprites.png sounds/chat.wav sounds/dash.wav sounds/gem.wav sounds/round.wav)
  set(path "${PROJECT_SOURCE_DIR}/assets/${asset}")
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${path}")
  file(READ "${path}" hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  get_filename_component(name "${asset}" NAME)
  string(MAKE_C_IDENTIFIER "${name}" name)
  string(APPEND embedded "inline constexpr unsigned char ${name}[] = {${bytes}};\n")
endforeach()
file(CONFIGURE OUTPUT generated/assets.hpp CONTENT "#pragma once\nnamespace walk::assets {\n${embedded}}\n")

file(GLOB sources CONFIGURE_DEPENDS app.cpp */*.cpp)
if(EMSCRIPTEN)
  list(FILTER sources EXCLUDE REGEX "/platform/system_fonts\\.cpp")
  list(APPEND sources platform/browser/canvas_glyphs.cpp platform/browser/system_fonts.cpp)
endif()
add_library(walk_app STATIC ${sources})
target_include_directories(walk_app PRIVATE "${CMAKE_CURRENT_BINARY_DIR}/generated")
target_link_libraries(walk_app PUBLIC walk_rules netcore_cli netcore::overlay ImGui::SDL2 Threads::Threads
                      PRIVATE netcore_deps::stb)
if(EMSCRIPTEN)
  return() # ../web makes the page.
elseif(NOT WIN32 AND NOT APPLE)
  find_package(Fontconfig REQUIRED)
  target_link_libraries(walk_app PRIVATE Fontconfig::Fontconfig)
endif()

add_executable(walk-demo main.cpp)
target_link_libraries(walk-demo PRIVATE walk_app)
