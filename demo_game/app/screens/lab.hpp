// The drawer of experiments: the overlay's panels, and those that only make sense for Walk.
#pragma once

#include "app/play/route.hpp"
#include "app/views/theme.hpp"
#include "netcore/overlay.hpp"
#include "rules/bump_tally.hpp"

namespace walk {

class Lab {
 public:
  bool open = false;
  bool ghosts = false;  ///< Outline the own walkers where the server has confirmed them.

  void draw(ImDrawList& canvas, const Rect& area, netcore::Client<Walk>& client, Route& route,
            netcore::Overlay& overlay);

  /// The count for the way in which that player's dashes are judged now.
  BumpTally& bumps(const World& view, PlayerId me);
  [[nodiscard]] bool cheating(netcore::Time now) const { return now < cheat_end_; }
  [[nodiscard]] bool cable_pulled() const { return link_.cut; }

 private:
  void draw_bump(netcore::Client<Walk>& client);
  void draw_cheat(const netcore::AnyClient& client);

  netcore::LinkConditions link_;
  netcore::Time cheat_end_;
  BumpTally rewound_;
  BumpTally not_rewound_;
};

}  // namespace walk
