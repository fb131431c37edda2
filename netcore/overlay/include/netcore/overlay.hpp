// Dear ImGui panels that show what a client's network does, for any game. Link `netcore::overlay`, and each picture:
//
//   while (const auto notice = client.poll()) overlay.note(*notice);
//   overlay.update(client, netcore::now());
//   overlay.draw_window(client);
//
// Or place the panels yourself: each draws into the current ImGui window, fills its width and scales with its font.
#pragma once

#include <array>
#include <deque>
#include <optional>
#include <string>

#include "netcore/client.hpp"
#include "netcore/link.hpp"
#include "netcore/planner.hpp"

namespace netcore {

class Overlay {
 public:
  /// Takes the samples for the plots. Call it every picture, also while no panel is shown.
  void update(const AnyClient& client, Time now);
  /// Keeps the diagnosis of a desync, and ignores other notices.
  void note(const Notice& notice);

  /// All the panels in one window. Returns whether `link` was changed; without one there are no sliders.
  bool draw_window(AnyClient& client, LinkConditions* link = nullptr);

  /// Ticks, latency and bandwidth, five lines high.
  void draw_summary(const AnyClient& client, Feed feed) const;
  /// Presets, sliders and the cable. Returns whether `link` was changed: hand it to your SimulatedSocket then.
  bool draw_link(LinkConditions& link);
  /// The switches of `Tuning`, with plots of rollback depth, correction size and input slack.
  void draw_prediction(AnyClient& client) const;
  /// The budget, the entities that wait, and the state feed's bytes by kind and field. It turns `Tuning::profile` on.
  void draw_bandwidth(AnyClient& client) const;
  /// Which of the latest packets arrived, what they repeated and what was acknowledged.
  void draw_timeline(const AnyClient& client);
  /// A button that rejoins by history, and the bytes and time that each feed took.
  void draw_rejoin(AnyClient& client);
  /// A button that corrupts the world, and the diagnosis.
  void draw_desync(AnyClient& client) const;
  /// Sliders for the size of a game, and the bandwidth that its servers would need.
  void draw_planner();

  /// The summary as lines of plain text.
  [[nodiscard]] std::string figures(const AnyClient& client) const;

 private:
  /// Bytes: totals or rates.
  struct Flow {
    float down = 0;
    float up = 0;
    std::array<float, 2> feed{};
  };

  struct Sample {
    Time time;
    Traffic traffic;
    std::array<std::uint64_t, 2> feed_bytes{};
    Flow per_second;
    float round_trip_ms = 0;
    float slack_ms = 0;
    std::array<float, 2> rollback{};
    std::array<float, 2> correction{};
  };

  struct Profile {
    Time time;
    std::uint64_t feed_bytes = 0;
    BandwidthProfile kinds;
  };

  void sample_profile(const FeedStats& stats, Time now);
  [[nodiscard]] Flow per_second() const { return samples_.empty() ? Flow{} : samples_.back().per_second; }

  std::deque<Sample> samples_;
  Sample open_;                      // gathers the peaks since the last sample
  std::array<Profile, 2> profiles_;  // a second apart
  std::optional<notice::Desync> desync_;
  std::array<std::string, 2> join_costs_;  // kept, as a repair or a switch starts a feed too
  int link_direction_ = 0;
  Workload workload_{.players = 10, .rooms = 100};
};

}  // namespace netcore
