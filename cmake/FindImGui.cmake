# Finds Dear ImGui, 1.86 or later, and defines
#
#   ImGui::ImGui  the library
#   ImGui::SDL2   its back ends for SDL2 and SDL_Renderer, with the component SDL2
#
# ImGui_ROOT names a checkout of ImGui to compile. Without it the system's package is used, or else the source that
# Dependencies.cmake finds. Debian keeps the back ends among the documentation, which slim images strip:
# ImGui_PACKAGE_DIR names where that package was unpacked in full.

set(ImGui_ROOT "" CACHE PATH "A checkout of Dear ImGui, to use in place of the system's")
set(ImGui_PACKAGE_DIR "${PROJECT_SOURCE_DIR}/build/imgui-package" CACHE PATH "An unpacked libimgui-dev")

if(NOT ImGui_ROOT)
  netcore_find_installed(imgui imgui_package)
  if(NOT imgui_package)
    netcore_find_source(imgui ImGui_ROOT)
  endif()
endif()

if(ImGui_ROOT)
  if(NOT EXISTS "${ImGui_ROOT}/imgui.cpp")
    message(FATAL_ERROR "ImGui_ROOT is ${ImGui_ROOT}, which has no imgui.cpp")
  endif()
  set(ImGui_INCLUDE_DIR "${ImGui_ROOT}")
  set(imgui_backend_folders "${ImGui_ROOT}/backends")
else()
  find_path(ImGui_INCLUDE_DIR imgui.h HINTS ${NETCORE_IMGUI_INCLUDE_DIRS} NO_DEFAULT_PATH)
  set(imgui_backend_folders
      "${ImGui_INCLUDE_DIR}/backends"
      "${NETCORE_IMGUI_PREFIX}/share/doc/libimgui-dev/examples/backends"
      "${ImGui_PACKAGE_DIR}/usr/share/doc/libimgui-dev/examples/backends")
endif()

# Both back ends gained a "2" in their names during 1.89.
set(imgui_backends "")
foreach(folder IN LISTS imgui_backend_folders)
  foreach(suffix "2" "")
    if(NOT imgui_backends AND EXISTS "${folder}/imgui_impl_sdlrenderer${suffix}.cpp")
      file(GLOB imgui_backends "${folder}/imgui_impl_sdl.cpp" "${folder}/imgui_impl_sdl2.cpp"
           "${folder}/imgui_impl_sdlrenderer${suffix}.cpp")
      set(ImGui_SDL2_FOUND TRUE)
    endif()
  endforeach()
endforeach()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(ImGui REQUIRED_VARS ImGui_INCLUDE_DIR HANDLE_COMPONENTS REASON_FAILURE_MESSAGE
  "Run scripts/build, which fetches ImGui and its SDL2 back ends, or pass -DImGui_ROOT=<a checkout of Dear ImGui>.")

function(imgui_add_library name)
  add_library(${name} STATIC ${ARGN})
  target_compile_options(${name} PRIVATE -w)
  set_target_properties(${name} PROPERTIES EXPORT_COMPILE_COMMANDS OFF UNITY_BUILD OFF)
endfunction()

if(ImGui_FOUND AND NOT TARGET ImGui::ImGui)
  if(ImGui_ROOT)
    file(GLOB imgui_sources "${ImGui_ROOT}/imgui*.cpp")
    imgui_add_library(imgui_core ${imgui_sources})
    target_include_directories(imgui_core SYSTEM PUBLIC "${ImGui_ROOT}")
    add_library(ImGui::ImGui ALIAS imgui_core)
  else()
    add_library(ImGui::ImGui ALIAS ${imgui_package})
  endif()
endif()

if(ImGui_FOUND AND "SDL2" IN_LIST ImGui_FIND_COMPONENTS AND ImGui_SDL2_FOUND AND NOT TARGET ImGui::SDL2)
  netcore_require(sdl2)
  imgui_add_library(imgui_sdl2 ${imgui_backends})
  target_include_directories(imgui_sdl2 SYSTEM PUBLIC "${ImGui_INCLUDE_DIR}/backends")
  target_link_libraries(imgui_sdl2 PUBLIC ImGui::ImGui netcore_deps::sdl2)
  target_compile_definitions(imgui_sdl2 PUBLIC SDL_MAIN_HANDLED)
  add_library(ImGui::SDL2 ALIAS imgui_sdl2)
endif()
