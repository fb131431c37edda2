#include <cfloat>

#include "netcore/detail/widgets.hpp"
#include "netcore/overlay.hpp"

namespace netcore {
namespace {

using namespace std::chrono_literals;
using namespace detail::widgets;

struct Preset {
  const char* name = nullptr;
  LinkFaults each_way;
};

constexpr std::array presets{
    Preset{"LAN", {}},
    Preset{"Wi-Fi", {.delay = 15ms, .jitter = 8ms, .loss = 0.01}},
    Preset{"Mobile", {.delay = 60ms, .jitter = 20ms, .loss = 0.03, .burst_loss = 0.005, .reordering = 0.01}},
    Preset{"Awful",
           {.delay = 150ms, .jitter = 50ms, .loss = 0.15, .burst_loss = 0.02, .duplication = 0.05, .reordering = 0.05}},
};

constexpr float label_width = 5.5F;  // in heights of the font

enum Direction { both_ways, upward, downward };

bool is_like(const LinkFaults& faults, const LinkFaults& preset) {
  return faults.delay == preset.delay && faults.jitter == preset.jitter && faults.loss == preset.loss;
}

// Returns the new value if the user changed it.
std::optional<double> slider(const char* label, double value, float most, const char* format) {
  auto shown = static_cast<float>(value);
  ImGui::SetNextItemWidth(-ImGui::GetFontSize() * label_width);
  if (!ImGui::SliderFloat(label, &shown, 0, most, format, ImGuiSliderFlags_AlwaysClamp)) return std::nullopt;
  return shown;
}

bool edit_time(const char* label, Duration& time, float most_ms) {
  using Milliseconds = std::chrono::duration<double, std::milli>;
  const auto edited = slider(label, Milliseconds{time}.count(), most_ms, "%.0f ms");
  if (edited) time = std::chrono::duration_cast<Duration>(Milliseconds{*edited});
  return edited.has_value();
}

bool edit_chance(const char* label, double& chance, float most_percent) {
  const auto edited = slider(label, chance * 100, most_percent, "%.1f%%");
  if (edited) chance = *edited / 100;
  return edited.has_value();
}

bool edit_cap(std::uint32_t& bytes_per_second) {
  const auto edited = slider("Bandwidth", bytes_per_second / 1e3, 20, bytes_per_second == 0 ? "No cap" : "%.1f kB/s");
  if (edited) bytes_per_second = static_cast<std::uint32_t>(*edited * 1e3);
  return edited.has_value();
}

bool edit(LinkFaults& faults) {
  bool changed = edit_time("Delay", faults.delay, 400);
  changed |= edit_time("Jitter", faults.jitter, 100);
  changed |= edit_chance("Loss", faults.loss, 50);
  changed |= edit_chance("Burst loss", faults.burst_loss, 10);
  changed |= edit_chance("Duplicates", faults.duplication, 50);
  changed |= edit_chance("Reordering", faults.reordering, 50);
  changed |= edit_cap(faults.bytes_per_second);
  return changed;
}

bool pick_preset(LinkConditions& link) {
  bool picked = false;
  const float width = share_of_line(presets.size());
  for (const Preset& preset : presets) {
    if (&preset != presets.data()) ImGui::SameLine();
    if (choice(preset.name, is_like(link.up, preset.each_way) && is_like(link.down, preset.each_way), {width, 0})) {
      link.up = link.down = preset.each_way;
      picked = true;
    }
  }
  return picked;
}

}  // namespace

bool Overlay::draw_link(LinkConditions& link) {
  bool changed = pick_preset(link);

  constexpr std::array directions{"Each way", "Only out", "Only in"};
  ImGui::SetNextItemWidth(-ImGui::GetFontSize() * label_width);
  ImGui::Combo("Direction", &link_direction_, directions.data(), directions.size());
  if (edit(link_direction_ == downward ? link.down : link.up)) {
    if (link_direction_ == both_ways) link.down = link.up;
    changed = true;
  }

  if (choice(link.cut ? "Plug the cable back in###cable" : "Pull the cable###cable", link.cut, {-FLT_MIN, 0})) {
    link.cut = !link.cut;
    changed = true;
  }
  return changed;
}

}  // namespace netcore
