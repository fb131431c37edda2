#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "server/forward_file.hpp"
#include "server/room_factory.hpp"

namespace netcore::detail {

struct Lobby : RoomTemplate {
  struct Forward {
    ServerPlace place;
    Time until;
  };

  std::string name;
  bool clients_open_rooms = true;
  bool review_joins = false;
  std::map<std::string, std::shared_ptr<Room>, std::less<>> rooms;  // by their names within it
  Bytes schema;                                                     // once a join has needed it
  std::map<std::string, Forward, std::less<>> forwards;             // of rooms that have left, for those who come late
  std::map<std::string, int, std::less<>> arriving;                 // with the places that are kept for them

  [[nodiscard]] Room* find(std::string_view room) const;
};

// All of a server's rooms, and how names lead to them.
class Lobbies {
 public:
  struct Place {
    Lobby* lobby = nullptr;
    std::string room;

    [[nodiscard]] std::string full_name() const { return lobby->name + '/' + room; }
  };

  Lobbies(const Limits& limits, RoomFactory& factory, Reporter& reporter)
      : limits_{&limits}, factory_{&factory}, reporter_{&reporter} {}

  // Also resumes the lobby's rooms from their journals. Throws std::invalid_argument.
  void add(std::shared_ptr<const Rules> rules, Bytes settings, LobbyOptions options);
  // `game` is none for a relay lobby. Throws std::invalid_argument.
  void change(std::optional<GameId> game, Bytes settings, LobbyOptions options);

  // These throw a Refusal. A bare name is in the first lobby for `game`, or else in the first relay lobby, or else in
  // the first.
  Place locate(std::string_view name, std::string_view game = {});
  Room& open(const Place& place, const RoomFactory::Opening& opening);
  // Where another server's room would be. It must be of the lobby's game.
  Place place_for(const RoomInfo& room);

  // It takes the place of an unused room. Throws std::runtime_error if another has its name.
  Room& adopt(const Place& place, RoomCopy copy, TransferId id, std::string from);
  // The room goes on at another server: closes it, and sends its clients there, also those who come later.
  void forward(Room& room, const ServerPlace& place, Time now);
  // Those that `forward` has made and that still hold, and the same from the server's last run.
  [[nodiscard]] Forwards forwards() const;
  void inherit(Forwards forwards) { inherited_ = std::move(forwards); }
  // Whether a client who asks for this room, with this id if it is not 0, must go elsewhere or come back later.
  [[nodiscard]] bool is_elsewhere(const Place& place, std::uint64_t room_id) const;
  void send_elsewhere(Connection& connection, const Place& place) const;

  // Runs the rooms that are due, and forgets those that have closed.
  void update(Time now);
  [[nodiscard]] Time next_update() const;
  void close_all(const Refusal& why);

  [[nodiscard]] std::span<Room* const> rooms() const { return rooms_; }
  [[nodiscard]] std::vector<LobbyListing> listings() const;
  [[nodiscard]] std::string_view first_game() const;
  // Seats and spectators, also of the rooms that are arriving.
  [[nodiscard]] int occupancy() const;

  bool draining = false;
  std::optional<ServerPlace> overflow;  // where those go who would open a room here while it drains
  bool standing_by = false;             // it has no room yet, and lets no client open one

 private:
  Room& install(Lobby& lobby, std::shared_ptr<Room> room);
  void forget_closed();
  [[nodiscard]] const ServerPlace* inherited_forward(const Place& place) const;

  const Limits* limits_;
  RoomFactory* factory_;
  Reporter* reporter_;
  std::deque<Lobby> lobbies_;
  std::vector<Room*> rooms_;
  Time next_forward_expiry_ = Time::max();
  Forwards inherited_;
  std::optional<Time> inherited_until_;
};

}  // namespace netcore::detail
