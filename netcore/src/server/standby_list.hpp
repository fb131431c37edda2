#pragma once

#include <list>
#include <memory>
#include <optional>

#include "rendezvous/host_socket.hpp"
#include "server/client_table.hpp"
#include "server/lobbies.hpp"
#include "server/room_stream.hpp"

namespace netcore::detail {

// The host's side of host migration: the players' machines that would go on with a room. The first to offer is sent
// a copy, and the others wait their turn.
class StandbyList {
 public:
  // `code` is null without a rendezvous server.
  StandbyList(Lobbies& lobbies, ClientTable& clients, HostSocket* code)
      : lobbies_{&lobbies}, clients_{&clients}, code_{code} {}

  // Throws a Refusal.
  void add(RemoteClient& client, const msg::Standby& offer);
  // A standby has taken the room over while this server still runs it. The copy with fewer people gives way.
  void settle(RemoteClient& client, const msg::Claim& claim, Time now);
  // The same, as the rendezvous server tells it.
  void settle(const rv::Superseded& rival, Time now);

  void update();
  // For a server that is stopping.
  void hand_over_all(Time now);

 private:
  struct Entry {
    LinkId link{};
    std::weak_ptr<Room> room;
    PlayerId player;
    ServerPlace place;
    TransferId id = 0;
    TransferChannel channel;
    std::shared_ptr<RoomStream> stream;  // null while it waits its turn
    bool announced = false;
    bool gone = false;  // It is remembered for as long as its seat lasts, as it may come to claim the room.
  };

  void retire(Entry& entry);
  void begin_copy(Entry& entry, Room& room);
  void announce(Room& room, const std::optional<ServerPlace>& place);
  [[nodiscard]] ServerPlace with_code(ServerPlace place) const;
  void give_way(Room& room, const ServerPlace& place, Time now);

  Lobbies* lobbies_;
  ClientTable* clients_;
  HostSocket* code_;
  std::list<Entry> entries_;
};

}  // namespace netcore::detail
