#include <algorithm>
#include <cmath>
#include <vector>

#include "netcore/detail/widgets.hpp"
#include "netcore/overlay.hpp"

namespace netcore {
namespace {

using namespace detail::widgets;

constexpr std::size_t shown_ticks = 48;
constexpr int tallest_bar = 12;
constexpr float repeat_opacity = 0.35F;

// One packet's column, in ticks' worth of news.
struct Bar {
  int fresh = 0;
  int repeated = 0;
};

Bar bar_of(const PacketNote& packet, Feed feed) {
  if (feed == Feed::frame) return {packet.frames - packet.repeated_frames, packet.repeated_frames};
  // A delta says again all that has changed since its baseline.
  const auto span = static_cast<int>(std::clamp<std::int64_t>(packet.tick - packet.baseline, 1, tallest_bar));
  return {1, span - 1};
}

void draw_strip(std::span<const PacketNote> packets, Feed feed) {
  const float unit = std::round(ImGui::GetFontSize() / 4);
  const ImVec2 size{ImGui::GetContentRegionAvail().x, unit * (tallest_bar + 2)};
  const ImVec2 at = ImGui::GetCursorScreenPos();
  ImGui::Dummy(size);

  Tick acknowledged;
  for (const PacketNote& packet : packets) {
    acknowledged = std::max(acknowledged, feed == Feed::frame ? packet.frame_cursor : packet.baseline);
  }

  ImDrawList& canvas = *ImGui::GetWindowDrawList();
  canvas.AddRectFilled(at, {at.x + size.x, at.y + size.y}, faded(colour_of(feed), 0.05F));
  const float step = size.x / shown_ticks;
  float x = at.x + size.x - step * static_cast<float>(packets.size());
  const auto block = [&](int from, int to, ImU32 colour) {
    const auto y = [&](int level) {
      return at.y + unit * static_cast<float>(tallest_bar - std::min(level, tallest_bar));
    };
    canvas.AddRectFilled({std::round(x), y(to)}, {std::round(x + step) - 1, y(from)}, colour);
  };
  for (const PacketNote& packet : packets) {
    if (packet.lost) {
      block(0, tallest_bar, faded(bad_colour, 0.8F));
    } else {
      const Bar bar = bar_of(packet, feed);
      block(0, bar.fresh, colour_of(feed));
      block(bar.fresh, bar.fresh + bar.repeated, faded(colour_of(feed), repeat_opacity));
    }
    if (packet.tick <= acknowledged) block(-2, -1, good_colour);
    x += step;
  }
}

void draw_key(const char* meaning, ImU32 colour) {
  const ImVec2 at = ImGui::GetCursorScreenPos();
  const float size = ImGui::GetFontSize();
  ImGui::GetWindowDrawList()->AddRectFilled({at.x, at.y + size * 0.25F}, {at.x + size / 2, at.y + size * 0.75F},
                                            colour);
  ImGui::Dummy({size * 0.75F, size});
  ImGui::SameLine(0, 0);
  ImGui::TextDisabled("%s", meaning);
}

}  // namespace

// NOLINTNEXTLINE(readability-convert-member-functions-to-static): a panel must stay free to keep state.
void Overlay::draw_timeline(const AnyClient& client) {
  const ClientStats& stats = client.stats();
  const auto shown = static_cast<std::ptrdiff_t>(std::min(stats.packets.size(), shown_ticks));
  const std::vector<PacketNote> packets{stats.packets.end() - shown, stats.packets.end()};

  hint("A column is a packet. Each repeats all that is not yet acknowledged, so a loss heals with the next.");
  for (const Feed feed : {Feed::frame, Feed::state}) {
    if (stats.of(feed).phase == FeedPhase::off) continue;
    text(feed == Feed::frame ? "Frames in each packet" : "Ticks that each delta spans", colour_of(feed));
    draw_strip(packets, feed);
  }

  const ImU32 colour = colour_of(client.main_feed());
  draw_key("sent", colour);
  ImGui::SameLine();
  draw_key("repeated", faded(colour, repeat_opacity));
  ImGui::SameLine();
  draw_key("lost", bad_colour);
  ImGui::SameLine();
  draw_key("acknowledged", good_colour);
}

}  // namespace netcore
