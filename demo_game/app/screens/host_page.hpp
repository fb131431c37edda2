// What a host chooses before the game opens, and for its next round.
#pragma once

#include <optional>
#include <string>

#include "app/play/plan.hpp"
#include "app/screens/screen.hpp"

namespace walk {

class HostPage {
 public:
  /// Call it before either page is shown.
  void open(int round_seconds);

  /// Edits `choices`. Returns true when the host starts, and their own map, if they named one, is in them.
  bool draw_game(Picture& picture, Plan& choices, bool has_rendezvous);
  /// Returns the order once the host gives it.
  std::optional<order::NextRound> draw_next_round(Picture& picture);

 private:
  void draw_round(Picture& picture, const char* map_placeholder, bool focus);
  /// The last line. True if it was pressed, and `check` has not thrown.
  template <class Check>
  bool confirm(Picture& picture, const char* action, Check check);
  [[nodiscard]] std::optional<Map> own_map() const;

  int round_seconds_ = 0;
  std::string map_file_;
  std::string trouble_;
  bool is_new_ = true;
};

}  // namespace walk
