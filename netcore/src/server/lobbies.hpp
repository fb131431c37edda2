#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "server/room.hpp"

namespace netcore::detail {

struct Lobby {
  LobbyOptions options;
  std::shared_ptr<const Rules> rules;  // null in a relay lobby
  Bytes settings;
  std::map<std::string, std::shared_ptr<Room>, std::less<>> rooms;  // by their names within it

  [[nodiscard]] Room* find(std::string_view name) const;
};

// All of a server's rooms, and how names lead to them.
class Lobbies {
 public:
  struct Place {
    Lobby* lobby = nullptr;
    std::string room;

    [[nodiscard]] std::string full_name() const { return lobby->options.name + '/' + room; }
  };

  struct Opening {
    RoomOptions options;
    bool has_creator = false;
    std::optional<Bytes> settings;  // by default the saved world's, or else the lobby's
    std::optional<ByteView> saved_world;
    const msg::Login* opener = nullptr;  // whose game a relay room runs
  };

  explicit Lobbies(Context& context) : context_{&context} {}

  // Also resumes the lobby's rooms from their journals. Throws std::invalid_argument.
  void add(std::shared_ptr<const Rules> rules, Bytes settings, LobbyOptions options);

  // These throw a Refusal. A bare name is in the first lobby for `game`, or else in the first relay lobby, or else in
  // the first.
  Place locate(std::string_view name, std::string_view game = {});
  Room& open(const Place& place, const Opening& opening);

  // Runs the rooms that are due, and forgets those that have closed.
  void update();
  [[nodiscard]] Time next_update() const;
  void close_all(const Refusal& why);

  [[nodiscard]] std::span<Room* const> rooms() const { return rooms_; }
  [[nodiscard]] std::vector<LobbyListing> listings() const;
  [[nodiscard]] std::string_view first_game() const;

 private:
  Room& install(Lobby& lobby, Room::Start start);
  void resume(Lobby& lobby);
  void forget_closed();

  Context* context_;
  std::deque<Lobby> lobbies_;
  std::vector<Room*> rooms_;
  std::uint64_t rooms_opened_ = 0;
};

// Empty if `name` will do for a player, a room, a lobby or a game, as `what` says.
std::string fault_in_name(std::string_view what, std::string_view name, const Limits& limits);

}  // namespace netcore::detail
