#include <string>

#include "netcore/detail/widgets.hpp"
#include "netcore/overlay.hpp"

namespace netcore {
namespace {

using namespace detail::widgets;

void slider(const char* label, int& value, int least, int most) {
  ImGui::SetNextItemWidth(-ImGui::GetFontSize() * 5.5F);
  ImGui::SliderInt(label, &value, least, most, "%d", ImGuiSliderFlags_AlwaysClamp | ImGuiSliderFlags_Logarithmic);
}

std::string three_digits(double value) {
  return decimal(value, value >= 100 ? 0 : value >= 10 ? 1 : value >= 1 ? 2 : value >= 0.01 ? 3 : 5);
}

void row(const std::string& label, Bandwidth total, ImU32 colour) {
  const std::string megabytes = three_digits(total.megabytes_per_second()) + " MB/s";
  figure(label, megabytes + ", " + three_digits(total.megabits_per_second()) + " Mbit/s", colour);
}

}  // namespace

void Overlay::draw_planner() {
  slider("Input bytes", workload_.input_bytes, 1, max_input_size);
  slider("Players", workload_.players, 1, max_room_size);
  slider("Tick rate", workload_.tick_rate, min_tick_rate, max_tick_rate);
  slider("Rooms", workload_.rooms, 1, 10'000);
  slider("Lobbies", workload_.lobbies, 1, 1000);

  const CapacityPlan plan = plan_capacity(workload_);
  figure("Players in all", std::to_string(plan.players));
  row("Textbook", plan.textbook, ImGui::GetColorU32(ImGuiCol_Text));
  for (const Feed feed : {Feed::frame, Feed::state}) {
    row(title_of(feed) + " up", plan.of(mode_of(feed)).total.up, colour_of(feed));
    row(title_of(feed) + " down", plan.of(mode_of(feed)).total.down, colour_of(feed));
  }
  hint("The textbook counts inputs alone. The others add headers, repeats at 100 ms and the fan-out to every player.");
}

}  // namespace netcore
