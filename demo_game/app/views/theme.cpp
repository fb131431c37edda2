#include "app/views/theme.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "cli/imgui_backend.hpp"

namespace walk {

ImU32 colour::of(netcore::PlayerId player) {
  constexpr std::array palette{IM_COL32(255, 122, 107, 255), IM_COL32(110, 200, 255, 255), IM_COL32(190, 235, 100, 255),
                               IM_COL32(208, 156, 255, 255), IM_COL32(255, 174, 88, 255),  IM_COL32(104, 235, 205, 255),
                               IM_COL32(255, 150, 205, 255), IM_COL32(255, 236, 150, 255), IM_COL32(150, 165, 255, 255),
                               IM_COL32(222, 184, 150, 255)};
  return player ? palette[(player.value - 1) % palette.size()] : quiet;
}

void apply_theme(float scale) {
  ImGuiStyle style;
  style.WindowBorderSize = style.PopupBorderSize = 0;
  style.WindowRounding = style.PopupRounding = 8;
  style.FrameRounding = style.GrabRounding = 5;
  style.FramePadding = {9, 4};
  style.ItemSpacing = {6, 6};
  style.ItemInnerSpacing = {7, 4};
  style.WindowMinSize = {8, 8};
  style.ScrollbarSize = 10;
  style.GrabMinSize = 8;
  style.ScaleAllSizes(scale);

  const auto paint = [&style](std::initializer_list<ImGuiCol> parts, ImU32 ink) {
    for (const ImGuiCol part : parts) style.Colors[part] = ImColor{ink};
  };
  paint({ImGuiCol_Text}, colour::text);
  paint({ImGuiCol_TextDisabled}, colour::quiet);
  paint({ImGuiCol_WindowBg}, colour::panel);
  paint({ImGuiCol_PopupBg}, colour::backdrop);
  paint({ImGuiCol_ScrollbarBg}, 0);
  paint({ImGuiCol_FrameBg}, IM_COL32(11, 14, 21, 255));
  paint({ImGuiCol_Button, ImGuiCol_Header, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive}, IM_COL32(38, 47, 65, 255));
  paint({ImGuiCol_ButtonHovered, ImGuiCol_HeaderHovered, ImGuiCol_ScrollbarGrab}, IM_COL32(54, 66, 90, 255));
  paint({ImGuiCol_ButtonActive, ImGuiCol_HeaderActive, ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive}, colour::accent);
  paint({ImGuiCol_CheckMark}, IM_COL32(128, 165, 255, 255));
  ImGui::GetStyle() = style;
}

float px(float design_length) {
  constexpr float design_font_size = 16;
  return std::round(design_length * netcore::cli::imgui::size_of(*font_of(Face::body)) *
                    ImGui::GetIO().FontGlobalScale / design_font_size);
}

ImVec2 Rect::at(ImVec2 share) const {
  return {std::floor(min.x + width() * share.x), std::floor(min.y + height() * share.y)};
}

Rect Rect::place(ImVec2 size, ImVec2 share) const {
  const ImVec2 corner = Rect{min, {max.x - size.x, max.y - size.y}}.at(share);
  return {corner, {corner.x + size.x, corner.y + size.y}};
}

Rect Rect::cut_top(float height) {
  min.y += height;
  return {{min.x, min.y - height}, {max.x, min.y}};
}

Rect Rect::cut_bottom(float height) {
  max.y -= height;
  return {{min.x, max.y}, {max.x, max.y + height}};
}

Rect Rect::cut_left(float width) {
  min.x += width;
  return {{min.x - width, min.y}, {min.x, max.y}};
}

Rect Rect::cut_right(float width) {
  max.x -= width;
  return {{max.x, min.y}, {max.x + width, max.y}};
}

Panel::Panel(const char* id, const Rect& area, ImVec2 padding, ImGuiWindowFlags flags) {
  ImGui::SetNextWindowPos(area.min);
  ImGui::SetNextWindowSize(area.size());
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, padding);
  ImGui::Begin(id, nullptr,
               flags | ImGuiWindowFlags_NoTitleBar | ImGuiWindowFlags_NoResize | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoBringToFrontOnFocus |
                   ImGuiWindowFlags_NoFocusOnAppearing | ImGuiWindowFlags_NoNav);
  ImGui::PopStyleVar();
}

float width_of(std::string_view text, Face face) {
  const UsingFace font{face};
  return ImGui::CalcTextSize(drawable(text).c_str()).x;
}

void write(ImDrawList& canvas, const Rect& area, std::string_view text, Face face, ImU32 ink, ImVec2 align) {
  const UsingFace font{face};
  const std::string line = widgets::fitted(drawable(text), area.width());
  const ImVec2 corner = area.place(ImGui::CalcTextSize(line.c_str()), align).min;
  canvas.AddText(ImGui::GetFont(), ImGui::GetFontSize(), corner, ink, line.c_str());
}

// Rectangles and a thin rim, since a renderer with no GPU fills those far faster than the triangles of a fan.
void draw_card(ImDrawList& canvas, const Rect& area, ImU32 fill) {
  const float radius = std::floor(std::min(px(7), area.height() / 2));
  canvas.AddRectFilled({area.min.x, area.min.y + radius}, {area.max.x, area.max.y - radius}, fill);
  for (int row = 0; row < static_cast<int>(radius); ++row) {
    const auto y = static_cast<float>(row);
    const float indent = radius - std::sqrt(radius * radius - (radius - y - 0.5F) * (radius - y - 0.5F));
    const float whole = std::ceil(indent);
    for (const float top : {area.min.y + y, area.max.y - y - 1}) {
      canvas.AddRectFilled({area.min.x + whole, top}, {area.max.x - whole, top + 1}, fill);
      for (const float x : {area.min.x + whole - 1, area.max.x - whole}) {
        canvas.AddRectFilled({x, top}, {x + 1, top + 1}, widgets::faded(fill, whole - indent));
      }
    }
  }
}

void draw_progress(ImDrawList& canvas, const Rect& area, float share, ImU32 ink) {
  draw_card(canvas, area, widgets::faded(ink, 0.2F));
  const float width = std::max(std::round(area.width() * (share < 0 ? 0.25F : share)), area.height());
  const float sweep = static_cast<float>(1 - std::cos(ImGui::GetTime() * 3)) / 2;
  draw_card(canvas, area.place({width, area.height()}, {share < 0 ? sweep : 0, 0}), ink);
}

std::string clock_text(std::int64_t seconds) {
  return std::to_string(seconds / 60) + (seconds % 60 < 10 ? ":0" : ":") + std::to_string(seconds % 60);
}

bool key_button(const char* id, const KeyButton& button, ImVec2 size) {
  ImGui::PushID(id);
  const bool pressed = widgets::choice("##button", button.lit, {size.x > 0 ? size.x : -FLT_MIN, size.y});
  ImGui::PopID();

  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  Rect rest = Rect{ImGui::GetItemRectMin(), ImGui::GetItemRectMax()}.inset(px(8), 0);
  if (!button.key.empty()) {
    const float width = std::max(width_of(button.key, Face::small) + px(10), px(size.y > px(40) ? 32 : 20));
    const Rect cap = rest.cut_left(width + px(8)).place({width, px(18)}, left);
    draw_card(canvas, cap, IM_COL32(0, 0, 0, 80));
    write(canvas, cap, button.key, Face::small, button.lit ? colour::text : colour::quiet, middle);
  }
  const float detail_width = std::min(width_of(button.detail, Face::small), rest.width() * 0.6F);
  if (detail_width > 0) {
    write(canvas, rest.cut_right(detail_width + px(12)).inset(px(2), 0), button.detail, Face::small,
          button.lit ? colour::text : colour::quiet, right);
  }
  write(canvas, rest, button.label, Face::body, ImGui::GetColorU32(ImGuiCol_Text));
  return pressed;
}

bool text_field(const char* id, const char* placeholder, std::string& text, std::size_t max_bytes,
                ImGuiInputTextFlags flags) {
  std::string buffer = drawable(text);
  buffer.resize(std::max(max_bytes, text.size()) + 1);
  if (ImGui::InputTextWithHint(id, placeholder, buffer.data(), buffer.size(),
                               flags | ImGuiInputTextFlags_CallbackCharFilter, let_stand_ins_in)) {
    // A stand-in is a byte shorter than its character.
    std::string typed = without_stand_ins(buffer.c_str());
    if (typed.size() <= std::max(max_bytes, text.size())) text = std::move(typed);
  }
  return ImGui::IsItemActive() || ImGui::IsItemDeactivated();
}

}  // namespace walk
