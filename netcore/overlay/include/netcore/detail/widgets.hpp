// The pieces that the overlay's panels are made of. The demo shares them.
// No text given here is ever read as a format string or as a widget's id.
#pragma once

#include <imgui.h>

#include <span>
#include <string>
#include <string_view>

#include "netcore/types.hpp"

namespace netcore::detail::widgets {

inline constexpr ImU32 good_colour = IM_COL32(110, 214, 150, 255);
inline constexpr ImU32 bad_colour = IM_COL32(255, 112, 112, 255);

constexpr ImU32 colour_of(Feed feed) {
  return feed == Feed::frame ? IM_COL32(255, 188, 87, 255) : IM_COL32(96, 200, 255, 255);
}

/// The colour, with its opacity multiplied by a factor from 0 to 1.
constexpr ImU32 faded(ImU32 colour, float opacity) {
  const auto alpha = static_cast<ImU32>(static_cast<float>(colour >> IM_COL32_A_SHIFT) * opacity);
  return (colour & ~IM_COL32_A_MASK) | alpha << IM_COL32_A_SHIFT;
}

/// "Frame sync" or "State sync"
std::string title_of(Feed feed);
std::string decimal(double value, int places);
/// "412 B", "1.9 kB" or "3.2 MB"
std::string bytes_text(double bytes);
/// "1.9 kB/s"
inline std::string rate_text(double bytes_per_second) { return bytes_text(bytes_per_second) + "/s"; }
/// "42 ms" or "1.3 s"
std::string duration_text(Duration duration);
/// One line of at most `width` in the current font, which ends in dots if it had to be cut.
std::string fitted(std::string_view text, float width);

/// Wrapped text.
void text(std::string_view text, ImU32 colour = ImGui::GetColorU32(ImGuiCol_Text));
/// Wrapped, quiet text.
void hint(std::string_view text);
/// A line with a label on the left and a value on the right.
void figure(std::string_view label, std::string_view value, ImU32 colour = ImGui::GetColorU32(ImGuiCol_Text));
/// A curve whose newest value is on the right. It spans 0 to `least_top`, or more if the values need it.
void plot(std::span<const float> values, std::size_t capacity, float least_top, ImU32 colour, float height);
/// A button that looks lit while it is the chosen one of several.
bool choice(const char* label, bool chosen, ImVec2 size);
/// The width of each of `count` items that share the rest of the line.
float share_of_line(int count);

}  // namespace netcore::detail::widgets
