#include "app/screens/host_page.hpp"

#include "app/screens/menu_parts.hpp"
#include "cli/text.hpp"

namespace walk {

bool HostPage::draw(Picture& picture, Plan& choices, bool has_rendezvous) {
  constexpr int shortest_round = 10;
  constexpr int longest_round = 600;
  picture.shown.screen = "host";
  ImGui::BeginChild("fields", {0, -px(92)});
  ImGui::PushItemWidth(-FLT_MIN);
  label("The game's name, in lists");
  text_field("##title", "Your name", choices.title, max_name_bytes);
  label("Password");
  text_field("##password", "None", choices.password, max_password_bytes, ImGuiInputTextFlags_Password);
  label("Round");
  ImGui::SliderInt("##round", &choices.settings.round_seconds, shortest_round, longest_round, "%d seconds",
                   ImGuiSliderFlags_AlwaysClamp);
  label("A map of your own");
  text_field("##map", "Its file, in place of the map that is picked in the menu", map_file_, max_path_bytes);
  ImGui::Spacing();
  if (has_rendezvous) ImGui::Checkbox("List it in public, at the rendezvous server", &choices.listed);
  ImGui::PopItemWidth();
  ImGui::EndChild();
  picture.window.fonts().need(choices.title + map_file_);

  status_line(picture, "", trouble_);
  const bool clicked = key_button("start", {.key = "Enter", .label = "Start hosting", .lit = true}, {0, px(38)});
  if (!clicked && !is_enter(picture.key)) return false;
  try {
    const std::string file{netcore::cli::trimmed(map_file_)};
    if (!file.empty()) choices.settings.map = load_map(file);
  } catch (const MapError& error) {
    trouble_ = error.what();
    return false;
  }
  trouble_.clear();
  return true;
}

}  // namespace walk
