#include "netcore/detail/widgets.hpp"

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <iomanip>
#include <sstream>
#include <vector>

namespace netcore::detail::widgets {
namespace {

float width_of(std::string_view text) { return ImGui::CalcTextSize(text.data(), text.data() + text.size()).x; }

}  // namespace

std::string title_of(Feed feed) { return feed == Feed::frame ? "Frame sync" : "State sync"; }

std::string decimal(double value, int places) {
  std::ostringstream out;
  out << std::fixed << std::setprecision(places) << value;
  return out.str();
}

std::string bytes_text(double bytes) {
  if (bytes < 999.5) return decimal(bytes, 0) + " B";
  return bytes < 999'950 ? decimal(bytes / 1e3, 1) + " kB" : decimal(bytes / 1e6, 1) + " MB";
}

std::string duration_text(Duration duration) {
  const double seconds = std::chrono::duration<double>{duration}.count();
  return std::abs(seconds) < 1 ? std::to_string(std::lround(seconds * 1e3)) + " ms" : decimal(seconds, 1) + " s";
}

std::string fitted(std::string_view text, float width) {
  std::string line{text};
  const auto is_control = [](char c) { return static_cast<unsigned char>(c) < ' '; };
  std::replace_if(line.begin(), line.end(), is_control, ' ');
  if (width_of(line) <= width) return line;

  const char* end = nullptr;
  const float room = std::max(width - width_of("..."), 0.0F);
  ImGui::GetFont()->CalcTextSizeA(ImGui::GetFontSize(), room, 0, line.data(), line.data() + line.size(), &end);
  return line.substr(0, static_cast<std::size_t>(end - line.data())) + "...";
}

void text(std::string_view text, ImU32 colour) {
  const std::string whole{text};
  ImGui::PushStyleColor(ImGuiCol_Text, colour);
  ImGui::PushTextWrapPos();
  ImGui::TextUnformatted(whole.c_str());
  ImGui::PopTextWrapPos();
  ImGui::PopStyleColor();
}

void hint(std::string_view text) { widgets::text(text, ImGui::GetColorU32(ImGuiCol_TextDisabled)); }

void figure(std::string_view label, std::string_view value, ImU32 colour) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float width = ImGui::GetContentRegionAvail().x;
  const std::string right = fitted(value, width);
  const std::string left = fitted(label, width - width_of(right) - ImGui::GetFontSize() / 4);
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddText(at, ImGui::GetColorU32(ImGuiCol_TextDisabled), left.c_str());
  canvas.AddText({at.x + width - width_of(right), at.y}, colour, right.c_str());
  ImGui::LogText("\n%s %s", left.c_str(), right.c_str());
  ImGui::Dummy({width, ImGui::GetTextLineHeight()});
}

void plot(std::span<const float> values, std::size_t capacity, float least_top, ImU32 colour, float height) {
  const float width = ImGui::GetContentRegionAvail().x;
  ImGui::Dummy({width, height});
  const float gap = std::round(ImGui::GetFontSize() / 5);
  const ImVec2 at{ImGui::GetItemRectMin().x, ImGui::GetItemRectMin().y + gap};
  height -= gap;
  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled(at, {at.x + width, at.y + height}, faded(colour, 0.07F));
  if (values.size() < 2) return;

  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  const float bottom = std::min(*least, 0.0F);
  const float top = std::max({*most * 1.15F, least_top, FLT_MIN});
  const float step = width / static_cast<float>(std::max(capacity, values.size()) - 1);
  std::vector<ImVec2> points;
  float x = at.x + width - step * static_cast<float>(values.size() - 1);
  for (const float value : values) {
    points.emplace_back(x, at.y + (height - 2) * (top - value) / (top - bottom) + 1);
    const float left = std::round(std::max(x - step, at.x));
    canvas.AddRectFilled({left, std::round(points.back().y)}, {std::round(x), at.y + height}, faded(colour, 0.16F));
    x += step;
  }
  canvas.AddPolyline(points.data(), static_cast<int>(points.size()), colour, 0, ImGui::GetFontSize() / 12);
}

bool choice(const char* label, bool chosen, ImVec2 size) {
  const ImGuiStyle& style = ImGui::GetStyle();
  ImGui::PushStyleColor(ImGuiCol_Button, style.Colors[chosen ? ImGuiCol_ButtonActive : ImGuiCol_Button]);
  ImGui::PushStyleColor(ImGuiCol_ButtonHovered, style.Colors[chosen ? ImGuiCol_ButtonActive : ImGuiCol_ButtonHovered]);
  const bool pressed = ImGui::Button(label, size);
  ImGui::PopStyleColor(2);
  return pressed;
}

float share_of_line(int count) {
  const float gaps = ImGui::GetStyle().ItemSpacing.x * static_cast<float>(count - 1);
  return std::floor((ImGui::GetContentRegionAvail().x - gaps) / static_cast<float>(count));
}

}  // namespace netcore::detail::widgets
