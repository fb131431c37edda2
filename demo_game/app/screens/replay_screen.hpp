// Plays a recorded match.
#pragma once

#include <string>

#include "app/screens/screen.hpp"
#include "netcore/replay.hpp"

namespace walk {

class ReplayScreen final : public Screen {
 public:
  /// Throws netcore::ReplayError.
  explicit ReplayScreen(const std::string& path);

  void update(Controls& controls, netcore::Time now) override;
  void idle_until(netcore::Time until) override;
  void draw(Picture& picture, Rect bar, Rect area) override;

 private:
  void step();
  void seek(netcore::Tick tick);
  void blend();
  void draw_buttons(SDL_Keycode key);
  void draw_seek_bar();

  std::string title_;
  netcore::Replay<Walk> replay_;
  World before_;  // a tick ago
  World shown_;   // between that and the replay's own
  double share_of_tick_ = 1;
  netcore::Time last_update_ = netcore::now();
  bool playing_ = true;
  double speed_ = 1;
  PlayerId followed_;
};

}  // namespace walk
