#pragma once

#include <optional>
#include <vector>

#include "server/lobbies.hpp"

namespace netcore::detail {

// Decides who gets into which room, and with which seats.
class Admission {
 public:
  // The answer of the server's program, in a lobby that reviews joins.
  struct Verdict {
    Bytes profile;
    GameId game;  // whose profile it is
    PlayerId seat;
  };

  Admission(Context& context, Lobbies& lobbies) : context_{&context}, lobbies_{&lobbies} {}

  // The client ends up in a room, is told why not, or waits for a verdict.
  void join(Connection& connection, const msg::Join& join, const Verdict* verdict = nullptr);

 private:
  void try_join(Connection& connection, const msg::Join& join, const Verdict* verdict);
  void check_request(const msg::Join& join) const;
  void check_space(const Room* room, const RoomOptions& options, int new_seats, bool spectator) const;
  void check_share(Address from, int new_seats, bool opens_room) const;
  [[nodiscard]] std::vector<Seat*> returning_seats(const Room* room, const msg::Join& join) const;
  void ask_for_review(Connection& connection, const msg::Join& join, const Lobbies::Place& place);

  Context* context_;
  Lobbies* lobbies_;
};

}  // namespace netcore::detail
