// A match in one pane or two, with the lab folded away at the side.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>

#include "app/play/session.hpp"
#include "app/screens/lab.hpp"
#include "app/screens/screen.hpp"
#include "app/screens/waiting_room.hpp"
#include "netcore/overlay.hpp"
#include "rules/chaser.hpp"

namespace walk {

class GameScreen final : public Screen {
 public:
  /// With `autoplay`, a bot steers the first seat.
  GameScreen(std::unique_ptr<Session> session, bool autoplay);

  void update(Controls& controls, netcore::Time now) override;
  void idle_until(netcore::Time until) override;
  void draw(Picture& picture, Rect bar, Rect area) override;
  [[nodiscard]] bool steers() const override { return !chat_ && !watching(); }
  [[nodiscard]] bool typing() const override { return chat_.has_value(); }

  [[nodiscard]] const Session& session() const { return *session_; }
  Session& session() { return *session_; }
  /// What the lab takes of the window's right side.
  [[nodiscard]] float side_width() const;
  /// The overlay's figures, as lines of text.
  [[nodiscard]] std::string figures() const;

 private:
  using Client = netcore::Client<Walk>;

  [[nodiscard]] bool watching() const { return session_->plan().names.empty(); }
  [[nodiscard]] std::span<const PlayerId> own_players(const Client& client) const;
  [[nodiscard]] netcore::Feed source_for(const Client& client, netcore::Feed pane) const;

  void send_inputs(Client& client, Controls& controls, netcore::Time now);
  void take_news(Client& client);
  void note_fresh_start(const Client& client);
  void follow_next(Client& client, int places);

  void draw_bar(Picture& picture, Rect bar, Client& client);
  void draw_modes(Picture& picture, const Rect& area, Client& client);
  void draw_panes(Picture& picture, Rect area, Client& client);
  /// Returns the part that shows the world.
  Rect draw_pane(Picture& picture, Rect area, const Client& client, netcore::Feed pane);
  void draw_views(Picture& picture, const Rect& area, const Client& client, netcore::Feed source);
  void draw_waits(Picture& picture, const Rect& area, const Client& client, netcore::Feed pane) const;
  void draw_footer(Picture& picture, const Rect& area, Client& client);
  void draw_chat_field(Picture& picture, const Rect& area, Client& client);

  std::unique_ptr<Session> session_;
  netcore::Overlay overlay_;
  Lab lab_;
  WaitingRoom waiting_room_;
  std::optional<Chaser> autopilot_;
  netcore::Time began_ = netcore::now();
  netcore::Tick last_input_tick_;
  bool starting_afresh_ = true;  // as opposed to switching, when a live feed stands in for one that is not
  PlayerId followed_;
  std::array<ImVec2, netcore::max_local_seats> last_focus_{};
  std::optional<std::string> chat_;  // the line that is being typed
  bool has_walked_ = false;
};

}  // namespace walk
