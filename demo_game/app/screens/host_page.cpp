#include "app/screens/host_page.hpp"

#include <utility>

#include "app/screens/menu_parts.hpp"
#include "cli/password.hpp"
#include "cli/text.hpp"
#include "netcore/room.hpp"

namespace walk {

void HostPage::open(int round_seconds) {
  *this = {};
  round_seconds_ = round_seconds;
}

template <class Check>
bool HostPage::confirm(Picture& picture, const char* action, Check check) {
  status_line(picture, "", trouble_);
  const bool clicked = key_button("confirm", {.key = "Enter", .label = action, .lit = true}, {0, px(38)});
  if (!clicked && !is_enter(picture.key)) return false;
  try {
    check();
    return true;
  } catch (const std::invalid_argument& error) {
    trouble_ = error.what();
    return false;
  }
}

bool HostPage::draw_game(Picture& picture, Plan& choices, bool has_rendezvous) {
  picture.shown.screen = "host";
  ImGui::BeginChild("fields", {0, -px(92)});
  ImGui::PushItemWidth(-FLT_MIN);
  label("The game's name, in lists");
  if (std::exchange(is_new_, false)) ImGui::SetKeyboardFocusHere();
  text_field("##title", "Your name", choices.title, max_name_bytes);
  picture.window.fonts().need(choices.title);
  label("Password");
  text_field("##password", "None", choices.password, max_password_bytes, ImGuiInputTextFlags_Password);
  draw_round(picture, "Its file, in place of the map that is picked in the menu", false);
  ImGui::Spacing();
  if (has_rendezvous) ImGui::Checkbox("List it in public, at the rendezvous server", &choices.listed);
  ImGui::PopItemWidth();
  ImGui::EndChild();

  return confirm(picture, "Open the waiting room", [&] {
    if (!choices.password.empty()) choices.password = netcore::cli::normalized_password(choices.password);
    choices.settings.map = own_map().value_or(choices.settings.map);
    choices.settings.round_seconds = round_seconds_;
  });
}

std::optional<order::NextRound> HostPage::draw_next_round(Picture& picture) {
  picture.shown.screen = "next round";
  ImGui::BeginChild("fields", {0, -px(92)});
  ImGui::PushItemWidth(-FLT_MIN);
  label("Map");
  const float width = widgets::share_of_line(static_cast<int>(built_in_maps().size()));
  for (std::size_t i = 0; i < built_in_maps().size(); ++i) {
    if (i > 0) ImGui::SameLine();
    const std::string name{built_in_maps()[i].name};
    const std::string digit = std::to_string(i + 1);
    const bool clicked =
        key_button(name.c_str(), {.key = digit, .label = name, .lit = map_file_ == name}, {width, px(36)});
    if (clicked || picture.key == SDLK_1 + static_cast<int>(i)) map_file_ = name;
  }
  draw_round(picture, "Press O, and type its file. Left empty, the map stays", picture.key == SDLK_o);
  ImGui::Spacing();
  widgets::hint("A round that is in play goes on to its end. Nobody is dropped, and all keep their wins.");
  ImGui::PopItemWidth();
  ImGui::EndChild();

  order::NextRound next{.seconds = round_seconds_};
  const auto check = [&] {
    next.map = own_map();
    if (netcore::to_bytes(Walk::Command{.order = next}).size() <= netcore::max_command_size) return;
    throw MapError{"a map of over 65,000 tiles cannot be sent during a game: host a new game with it"};
  };
  return confirm(picture, "Use from the next round on", check) ? std::optional{std::move(next)} : std::nullopt;
}

void HostPage::draw_round(Picture& picture, const char* map_placeholder, bool focus) {
  constexpr int shortest_round = 10;
  constexpr int longest_round = 600;
  label("A map of your own");
  if (focus) ImGui::SetKeyboardFocusHere();
  text_field("##map", map_placeholder, map_file_, max_path_bytes);
  picture.window.fonts().need(map_file_);
  label("Round");
  ImGui::SliderInt("##round", &round_seconds_, shortest_round, longest_round, "%d seconds",
                   ImGuiSliderFlags_AlwaysClamp);
}

std::optional<Map> HostPage::own_map() const {
  const std::string file{netcore::cli::trimmed(map_file_)};
  if (file.empty()) return std::nullopt;
  Map map = load_map(file);
  check_room_to_spawn(map);
  return map;
}

}  // namespace walk
