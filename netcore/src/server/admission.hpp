#pragma once

#include <optional>
#include <vector>

#include "server/ban_list.hpp"
#include "server/lobbies.hpp"
#include "server/remote_client.hpp"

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

  Admission(const Limits& limits, Lobbies& lobbies, RoomFactory& factory, const BanList& bans, Reporter& reporter)
      : limits_{&limits}, lobbies_{&lobbies}, factory_{&factory}, bans_{&bans}, reporter_{&reporter} {}

  // The client ends up in a room, is told why not, is asked for the room's password, or waits for a verdict.
  void join(RemoteClient& client, const msg::Join& join, Time now, const Verdict* verdict = nullptr);

 private:
  struct Attempt;

  void try_join(Attempt& attempt);
  void check_request(const msg::Join& join) const;
  void check_names(const msg::Join& join) const;
  void check_space(const Attempt& attempt, const RoomOptions& options) const;
  void check_origin(const Attempt& attempt) const;
  void ask_for_review(const Attempt& attempt);
  void open_room(Attempt& attempt, RoomOptions options);
  void enter(Attempt& attempt);

  const Limits* limits_;
  Lobbies* lobbies_;
  RoomFactory* factory_;
  const BanList* bans_;
  Reporter* reporter_;
};

}  // namespace netcore::detail
