// The demo's colours and measures, and the few shapes that all its screens are made of.
// No text given here is ever read as a format string or as a widget's id.
#pragma once

#include <SDL.h>
#include <imgui.h>

#include <string>
#include <string_view>

#include "app/platform/fonts.hpp"
#include "netcore/detail/widgets.hpp"
#include "netcore/types.hpp"

namespace walk {

namespace widgets = netcore::detail::widgets;

namespace colour {
inline constexpr ImU32 backdrop = IM_COL32(13, 17, 25, 255);
inline constexpr ImU32 panel = IM_COL32(23, 29, 41, 255);
inline constexpr ImU32 glass = IM_COL32(17, 23, 33, 238);
inline constexpr ImU32 text = IM_COL32(232, 237, 245, 255);
inline constexpr ImU32 quiet = IM_COL32(148, 161, 182, 255);
inline constexpr ImU32 accent = IM_COL32(66, 104, 205, 255);
inline constexpr ImU32 gem = IM_COL32(255, 208, 84, 255);
ImU32 of(netcore::PlayerId player);
}  // namespace colour

void apply_theme(float scale);
/// A length of the 1280 by 720 design, in the window's units.
float px(float design_length);
/// Whether the window is as narrow as an upright phone, so that what stands side by side must be stacked.
inline bool is_narrow() { return ImGui::GetIO().DisplaySize.x < px(960); }

struct Rect {
  ImVec2 min;
  ImVec2 max;

  static Rect of_window() { return {{}, ImGui::GetIO().DisplaySize}; }

  [[nodiscard]] float width() const { return max.x - min.x; }
  [[nodiscard]] float height() const { return max.y - min.y; }
  [[nodiscard]] ImVec2 size() const { return {width(), height()}; }
  [[nodiscard]] bool contains(ImVec2 point) const {
    return point.x > min.x && point.x < max.x && point.y > min.y && point.y < max.y;
  }
  /// The point at these shares of the width and the height, on a whole unit.
  [[nodiscard]] ImVec2 at(ImVec2 share) const;
  [[nodiscard]] Rect inset(float x, float y) const { return {{min.x + x, min.y + y}, {max.x - x, max.y - y}}; }
  /// A rectangle within this one: {0, 0} puts it top left, {0.5, 0.5} in the middle.
  [[nodiscard]] Rect place(ImVec2 size, ImVec2 share) const;

  // Each takes a strip off this rectangle, and returns it.
  Rect cut_top(float height);
  Rect cut_bottom(float height);
  Rect cut_left(float width);
  Rect cut_right(float width);
};

inline const ImVec2 left{0, 0.5F};
inline const ImVec2 middle{0.5F, 0.5F};
inline const ImVec2 right{1, 0.5F};

/// Sets the font for as long as it lives.
class UsingFace {
 public:
  explicit UsingFace(Face face) { ImGui::PushFont(font_of(face)); }
  UsingFace(const UsingFace&) = delete;
  UsingFace& operator=(const UsingFace&) = delete;
  ~UsingFace() { ImGui::PopFont(); }
};

/// An ImGui window that fills a rectangle, for as long as it lives.
class Panel {
 public:
  Panel(const char* id, const Rect& area, ImVec2 padding, ImGuiWindowFlags flags = ImGuiWindowFlags_NoScrollbar);
  Panel(const Panel&) = delete;
  Panel& operator=(const Panel&) = delete;
  ~Panel() { ImGui::End(); }
};

float width_of(std::string_view text, Face face);
/// One line, cut to fit the rectangle.
void write(ImDrawList& canvas, const Rect& area, std::string_view text, Face face, ImU32 ink, ImVec2 align = left);
void draw_card(ImDrawList& canvas, const Rect& area, ImU32 fill = colour::glass);
/// With a negative share, a bar that sweeps to and fro.
void draw_progress(ImDrawList& canvas, const Rect& area, float share, ImU32 ink);
/// "1:05"
std::string clock_text(std::int64_t seconds);

/// A button that shows the key which also presses it.
struct KeyButton {
  std::string_view key;
  std::string_view label;
  std::string_view detail;  ///< Quiet, on the right.
  bool lit = false;
};

/// `id` is ours, never a user's text. A width of 0 fills the line.
bool key_button(const char* id, const KeyButton& button, ImVec2 size);
/// Returns whether it has the keyboard. It takes at most `max_bytes`, and never half a character.
bool text_field(const char* id, const char* placeholder, std::string& text, std::size_t max_bytes,
                ImGuiInputTextFlags flags = 0);

inline bool is_enter(SDL_Keycode key) { return key == SDLK_RETURN || key == SDLK_KP_ENTER; }

}  // namespace walk
