# The one place that looks for Dear ImGui. A game that has its own defines ImGui::ImGui before it adds netcore.
if(NETCORE_BUILD_DEMO)
  find_package(ImGui REQUIRED COMPONENTS SDL2)
elseif(NOT TARGET ImGui::ImGui)
  find_package(ImGui REQUIRED)
endif()

add_library(netcore_overlay STATIC
  src/bandwidth_panel.cpp src/link_panel.cpp src/overlay.cpp src/planner_panel.cpp src/timeline.cpp src/widgets.cpp)
add_library(netcore::overlay ALIAS netcore_overlay)
target_include_directories(netcore_overlay PUBLIC include)
target_link_libraries(netcore_overlay PUBLIC netcore::netcore ImGui::ImGui)
