#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "server/room_factory.hpp"

namespace netcore::detail {

struct Lobby : RoomTemplate {
  std::string name;
  bool clients_open_rooms = true;
  bool review_joins = false;
  std::map<std::string, std::shared_ptr<Room>, std::less<>> rooms;  // by their names within it
  Bytes schema;                                                     // once a join has needed it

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

  // These throw a Refusal. A bare name is in the first lobby for `game`, or else in the first relay lobby, or else in
  // the first.
  Place locate(std::string_view name, std::string_view game = {});
  Room& open(const Place& place, const RoomFactory::Opening& opening);

  // Runs the rooms that are due, and forgets those that have closed.
  void update(Time now);
  [[nodiscard]] Time next_update() const;
  void close_all(const Refusal& why);

  [[nodiscard]] std::span<Room* const> rooms() const { return rooms_; }
  [[nodiscard]] std::vector<LobbyListing> listings() const;
  [[nodiscard]] std::string_view first_game() const;

 private:
  Room& install(Lobby& lobby, std::shared_ptr<Room> room);
  void forget_closed();

  const Limits* limits_;
  RoomFactory* factory_;
  Reporter* reporter_;
  std::deque<Lobby> lobbies_;
  std::vector<Room*> rooms_;
};

}  // namespace netcore::detail
