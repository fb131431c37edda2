#include "app/screens/menu_parts.hpp"

#include <cctype>

namespace walk {

void label(const char* text) {
  ImGui::Spacing();
  const UsingFace font{Face::small};
  widgets::hint(text);
}

bool page_heading(Picture& picture, std::string_view title) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  Rect line{at, {at.x + ImGui::GetContentRegionAvail().x, at.y + px(32)}};
  const Rect button = line.cut_right(px(96));
  picture.window.fonts().need(title);
  write(*ImGui::GetWindowDrawList(), line, title, Face::heading, colour::text);
  ImGui::SetCursorScreenPos(button.min);
  const bool back = key_button("back", {.key = "Esc", .label = "Back"}, button.size());
  ImGui::Spacing();
  return back || picture.key == SDLK_ESCAPE;
}

std::optional<std::size_t> pick_row(Picture& picture, std::span<const Row> rows, std::string_view if_empty,
                                    float room_below) {
  constexpr std::size_t digits = 9;
  std::optional<std::size_t> picked;
  picture.shown.listed = rows.size();
  ImGui::BeginChild("rows", {0, -room_below});
  if (rows.empty()) widgets::hint(if_empty);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    picture.window.fonts().need(rows[i].label);
    picture.window.fonts().need(rows[i].detail);
    const std::string number = std::to_string(i + 1);
    const KeyButton look{
        .key = i < digits ? number : std::string_view{}, .label = rows[i].label, .detail = rows[i].detail};
    const bool keyed = i < digits && picture.key == SDLK_1 + static_cast<int>(i);
    if (key_button(number.c_str(), look, {0, px(36)}) || keyed) picked = i;
  }
  ImGui::EndChild();
  return picked;
}

void status_line(Picture& picture, std::string_view waiting_for, std::string_view trouble) {
  picture.window.fonts().need(waiting_for);
  picture.window.fonts().need(trouble);
  ImGui::BeginChild("status", {0, px(36)});
  if (!trouble.empty()) {
    widgets::text(sentence(drawable(trouble)), widgets::bad_colour);
  } else if (!waiting_for.empty()) {
    widgets::hint(widgets::fitted(drawable(waiting_for), ImGui::GetContentRegionAvail().x));
    ImGui::Dummy({ImGui::GetContentRegionAvail().x, px(3)});
    draw_progress(*ImGui::GetWindowDrawList(), {ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}, -1, colour::accent);
  }
  ImGui::EndChild();
}

Answer ask(Picture& picture, std::string_view title, ImU32 ink, std::string_view text, std::string_view no,
           std::string_view yes) {
  picture.window.fonts().need(text);
  {
    const UsingFace font{Face::heading};
    widgets::text(title, ink);
  }
  ImGui::BeginChild("text", {0, -px(46)});
  widgets::text(drawable(text));
  ImGui::EndChild();

  const ImVec2 size{widgets::share_of_line(2), px(40)};
  if (key_button("no", {.key = "Esc", .label = no}, size) || picture.key == SDLK_ESCAPE) return Answer::no;
  if (yes.empty()) return Answer::none;
  ImGui::SameLine();
  const bool clicked = key_button("yes", {.key = "Enter", .label = yes, .lit = true}, size);
  return clicked || is_enter(picture.key) ? Answer::yes : Answer::none;
}

std::string sentence(std::string text) {
  // A message may begin with a file's name or an address, which must stay as it is.
  const bool begins_with_word = text.find_first_of("./:") > text.find(' ');
  if (begins_with_word) text[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(text[0])));
  return text.ends_with('.') ? text : text + '.';
}

}  // namespace walk
