// What a player can do between two rounds: say that they are ready, or as the host, start the next.
#pragma once

#include "app/play/route.hpp"
#include "app/screens/screen.hpp"

namespace walk {

class WaitingRoom {
 public:
  /// `world` is between rounds, and `key` is for this card.
  void draw(Picture& picture, const Rect& area, const World& world, std::span<const PlayerId> own, SDL_Keycode key,
            netcore::Client<Walk>& client, Route& route);

 private:
  std::optional<std::uint32_t> hosted_round_;  // after which the host's own players were last marked as ready
};

/// From each of the client's seats.
void send_order(netcore::Client<Walk>& client, const Order& order);

}  // namespace walk
