# The demo as a page, in site/ of the build folder.
add_subdirectory(../../cli cli)
add_subdirectory(../rules rules)
add_subdirectory(../app app)

set(WALK_FONT_DIR /usr/share/fonts/truetype/roboto/unhinted/RobotoTTF CACHE PATH "Holds Roboto, which the page brings")
set(site "${PROJECT_BINARY_DIR}/site")

add_executable(walk confirmed_trace.cpp main.cpp)
target_link_libraries(walk PRIVATE walk_app)
set_target_properties(walk PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${site}"
                                      LINK_DEPENDS "${CMAKE_CURRENT_SOURCE_DIR}/glyphs.js")
# Above -O1 the link runs Binaryen, which takes long and must be of the very version that Emscripten expects.
target_link_options(walk PRIVATE -O1 -sASSERTIONS=0 -Wl,--strip-debug,--compress-relocations --no-entry
                    -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -sDYNAMIC_EXECUTION=0
                    -sEXPORTED_RUNTIME_METHODS=ccall,FS
                    "--js-library=${CMAKE_CURRENT_SOURCE_DIR}/glyphs.js")
foreach(font Roboto-Regular.ttf Roboto-Medium.ttf)
  if(NOT EXISTS "${WALK_FONT_DIR}/${font}")
    message(FATAL_ERROR "${WALK_FONT_DIR} has no ${font}: install fonts-roboto-unhinted, or set WALK_FONT_DIR")
  endif()
  target_link_options(walk PRIVATE "--embed-file=${WALK_FONT_DIR}/${font}@/fonts/${font}")
endforeach()

file(GLOB page_files CONFIGURE_DEPENDS page/*)
list(FILTER page_files EXCLUDE REGEX "\\.d\\.ts$")
add_custom_target(site ALL COMMAND ${CMAKE_COMMAND} -E copy_if_different ${page_files} "${site}" DEPENDS walk VERBATIM)
