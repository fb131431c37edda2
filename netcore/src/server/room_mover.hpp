#pragma once

#include <list>
#include <map>
#include <memory>
#include <string>

#include "server/ban_list.hpp"
#include "server/client_table.hpp"
#include "server/lobbies.hpp"
#include "server/room_stream.hpp"
#include "server/server_link.hpp"

namespace netcore::detail {

// Moves this server's rooms to other servers.
//
// This end decides. Until it commits, it can go on with the room whatever happens. From then on it seals no tick unless
// the other server promises that it never will, and it asks until it has an answer, also after a restart.
class RoomMover {
 public:
  RoomMover(const ServerOptions& options, Lobbies& lobbies, const ClientTable& clients, const BanList& bans,
            Reporter& reporter)
      : options_{&options}, lobbies_{&lobbies}, clients_{&clients}, bans_{&bans}, reporter_{&reporter} {}

  // Throws std::invalid_argument, and std::runtime_error for an unknown host.
  void move(Room& room, const std::string& to);
  // All rooms, also those whose first move fails.
  void move_all(const std::string& to);
  // For the rooms that have resumed from their journals in the middle of a move.
  void adopt_handovers();

  void update(Time now);
  [[nodiscard]] bool is_busy() const { return !moves_.empty(); }
  void stop();

 private:
  enum class Stage : std::uint8_t { queued, offered, copying, gathering, sealing, committed };

  struct Target {
    std::string address;
    std::unique_ptr<ServerLink> link;
    bool has_bans = false;
    Time reopen_at;
  };

  struct Move {
    std::weak_ptr<Room> room;  // A strong one would count as a handle of the program's.
    std::string name;
    Target* target = nullptr;
    TransferId id = 0;
    Stage stage = Stage::queued;
    Time since;
    ServerPlace place;
    std::shared_ptr<RoomStream> stream;
    fleet::Commit commit;
    bool ended = false;
  };

  Target& target_at(const std::string& address);
  [[nodiscard]] bool is_moving(const Room& room) const;
  [[nodiscard]] std::optional<PasswordKey> password_known_in(const Room& room) const;
  [[nodiscard]] std::string address_for_clients(const Target& target, const std::string& public_address) const;
  void move_the_rest();
  void serve(Target& target);
  void link_changed(Target& target, const std::string& why);
  void receive(Move& move, Room& room, fleet::Body& message);
  void offer_next(Target& target);
  void advance(Move& move, Room& room);
  void gather(Move& move, Room& room);
  void commit(Move& move, Room& room);
  void fail(Move& move, const std::string& why);
  void enter(Move& move, Stage stage) const;

  const ServerOptions* options_;
  Lobbies* lobbies_;
  const ClientTable* clients_;
  const BanList* bans_;
  Reporter* reporter_;
  std::map<std::string, Target> targets_;
  std::list<Move> moves_;
  std::string drain_to_;
  Time next_drain_ = Time::min();
  Time now_;
};

}  // namespace netcore::detail
