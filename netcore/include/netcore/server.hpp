// A server has lobbies, a lobby has rooms, a room has seats:
//
//   netcore::Server server{{.port = 7777}};
//   server.host(Game{}, settings);
//   while (running) {
//     server.wait();
//     server.update(netcore::now());
//   }
#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <typeinfo>
#include <utility>
#include <vector>

#include "netcore/client_options.hpp"
#include "netcore/invite.hpp"
#include "netcore/rules.hpp"
#include "netcore/server_event.hpp"
#include "netcore/server_options.hpp"
#include "netcore/server_stats.hpp"

namespace netcore {

namespace detail {

class ServerCore;
class Room;
struct CApi;
struct Inspector;

// A leaver, with a world that holds only what they owned before their last tick.
struct PackedLeaver {
  Player player;
  std::unique_ptr<Simulation> belongings;
};

}  // namespace detail

/// The server program's grip on a room. It stays safe to use after the room has closed, and then changes nothing.
class AnyRoom {
 public:
  [[nodiscard]] bool is_open() const;
  [[nodiscard]] RoomListing listing() const;
  /// All but the password, which the server does not keep.
  [[nodiscard]] RoomOptions options() const;
  /// The world and its settings, marked with the game and its version, for `Server::open_room`. Empty for a relay room.
  [[nodiscard]] Bytes save() const;

  /// Frees a player's seat, and tells their client why.
  void kick(PlayerId player, const std::string& why);
  /// While a seat is muted, its commands that the game's `is_chat` names are refused. It is kept in the journal. Throws
  /// std::invalid_argument if there is no such seat, or no such hook.
  void mute(PlayerId player, bool muted = true);
  /// Throws std::invalid_argument for a mode that the room forbids.
  void switch_everyone(Mode mode);
  void close(std::string why);
  /// Replaces all options, so start from `options()`. The tick rate stays, and so does the password unless a new one is
  /// given. Whoever is in the room stays. A feed that is no longer allowed stops at once, and its clients load the
  /// other and miss the events in between; for a switch with no gap, call `switch_everyone` a moment before. Throws
  /// std::invalid_argument for options that cannot work, and for a mode or spectators that the lobby forbids.
  void set_options(const RoomOptions& options);
  /// An empty one unlocks the room. After a restart, a room that had no password, or the lobby's, follows the lobby.
  void set_password(std::string password);

 protected:
  [[nodiscard]] const detail::Simulation* simulation() const;
  void submit_packed(Bytes command);
  void emit_packed(detail::EmittedEvent message);
  std::optional<Fired<Bytes>> poll_packed_event();
  std::optional<detail::PackedLeaver> poll_packed_leaver();

 private:
  friend class Server;
  friend struct detail::Inspector;
  explicit AnyRoom(std::shared_ptr<detail::Room> room);

  std::shared_ptr<detail::Room> room_;
};

/// A room whose game is known. While a handle exists, the room keeps its newest 4,096 events and leavers for it.
template <class Game>
class RoomHandle : public AnyRoom {
 public:
  struct Leaver {
    Player player;
    std::vector<WithId<EntityOf<Game>>> entities;  ///< What they owned, as it was before their last tick.
  };

  /// After the room has closed, its last world. If its rules failed, that is the last one that could be saved.
  [[nodiscard]] const World<Game>& world() const { return *detail::world_in<Game>(simulation()); }

  /// Puts a command in the next frame, from `PlayerId{}`. Throws std::length_error past `max_command_size`.
  void submit(const CommandOf<Game>& command) { submit_packed(to_bytes(command)); }

  /// Sends a message with the next tick, as `World::emit_reliable` does: `{.owner = player}`, `{.team = 2}`, or by
  /// default to all. It enters no frame, so nobody else learns of it in either feed. Throws std::length_error past
  /// `max_reliable_event_size`.
  void emit_reliable(const EventOf<Game>& event, const Presence& where = {.audience = Audience::everyone}) {
    EventOf<Game> blank{};
    emit_packed(detail::make_message(detail::saver(event), detail::slot(blank), where));
  }

  /// The oldest event not yet taken, whatever its audience.
  std::optional<Fired<EventOf<Game>>> poll_event() {
    const auto packed = poll_packed_event();
    if (!packed) return std::nullopt;
    return Fired<EventOf<Game>>{packed->tick, from_bytes<EventOf<Game>>(packed->event)};
  }

  /// The player who left longest ago and was not yet taken, so that the program can store what they had.
  std::optional<Leaver> poll_leaver() {
    const auto packed = poll_packed_leaver();
    if (!packed) return std::nullopt;
    const auto entities = detail::world_in<Game>(packed->belongings.get())->entities();
    return Leaver{packed->player, {entities.begin(), entities.end()}};
  }

 private:
  friend class Server;
  explicit RoomHandle(AnyRoom room) : AnyRoom{std::move(room)} {}
};

/// What a room that the server's program opens does not take from its lobby.
template <class Game>
struct RoomSetup {
  /// With `saved`, by default those that it was saved with.
  std::optional<SettingsOf<Game>> settings;
  /// They cannot allow a mode or spectators that the lobby forbids. With no password they take the lobby's.
  std::optional<RoomOptions> options;
  /// From `AnyRoom::save`. Its players leave in the first frame, and it takes new ones whatever `set_joinable` said.
  std::optional<Bytes> saved;
};

/// It is not thread-safe. With a `data_dir` it starts threads that only wait for the disk. Mistakes in its options
/// throw std::invalid_argument.
class Server {
 public:
  /// Listens on ENet unless a transport is given, which then stands for `bind`, `port`, `discoverable` and the limits
  /// `connections_per_address` and `half_open`. Throws std::runtime_error if the port or `data_dir` is in use.
  explicit Server(ServerOptions options = {}, std::unique_ptr<Transport> transport = nullptr);
  Server(Server&& other) noexcept;
  Server& operator=(Server&& other) noexcept;
  /// To clients this is a crash. Call `stop` first to tell them.
  ~Server();

  /// Adds a lobby for a game. A bare room name is in the first lobby that hosts the game. Throws
  /// std::invalid_argument if `game` steps otherwise than its clients, and the lobby names the frame feed.
  ///
  /// Its rooms resume from `data_dir`, each with its own settings, tick rate, input wait and password. A room keeps
  /// its size, spectators and modes where they are stricter than the lobby's. The rest is the lobby's again, and so is
  /// the password of a room that had none, or the same as its lobby.
  template <class Game>
  void host(Game game, const SettingsOf<Game>& settings = {}, LobbyOptions lobby = {}) {
    add_lobby(make_rules(std::move(game)), to_bytes(settings), std::move(lobby));
  }

  /// Adds a lobby whose rooms only seal and log inputs, so they take any game. They have no state feed, and so
  /// keep no secrets. They find desyncs by comparing their players' hashes, and take keyframes from the majority.
  void host_relay(LobbyOptions lobby);

  /// Gives a lobby's future rooms other settings and options. Throws std::invalid_argument if it hosts another game.
  template <class Game>
  void set_lobby(const SettingsOf<Game>& settings, LobbyOptions lobby) {
    set_packed_lobby(Game::id, to_bytes(settings), std::move(lobby));
  }
  void set_relay_lobby(LobbyOptions lobby) { set_packed_lobby(std::nullopt, {}, std::move(lobby)); }
  /// Takes the name, the password, the fleet secret, `listed`, `public_address` and the limits. Of those, the most
  /// connections (`players`, `connections_per_address`, `half_open`, `handshakes_per_second`) and the journals' sizes
  /// stay as they were at the start. Nobody who is in a room is put out.
  void set_options(const ServerOptions& options);

  /// Receives, runs the ticks that are due, and sends.
  void update(Time now);
  /// Blocks until `update` has work, for at most `limit`, or until a signal arrives.
  void wait(Duration limit = std::chrono::milliseconds{250});
  /// The oldest event not yet taken. The newest 4,096 are kept.
  std::optional<ServerEvent> poll();

  /// Tells every client why, and closes the journals. The clients of a room that will resume from `data_dir` wait for
  /// it, as after a crash. A room with a standby goes on there. Go on calling `update` until `stopped`, a few seconds
  /// at most.
  void stop(const std::string& why = "the server was stopped");
  [[nodiscard]] bool stopped() const;

  /// Opens a room before any client asks for it. Throws std::invalid_argument if it is open already or its lobby hosts
  /// another game, and DecodeError if `saved` is empty, damaged, or from another game or rules version.
  template <class Game>
  RoomHandle<GameOf<Game>> open_room(std::string_view name, const RoomSetup<Game>& setup = {}) {
    const auto settings = setup.settings ? std::optional{to_bytes(*setup.settings)} : std::nullopt;
    return RoomHandle<GameOf<Game>>{open_packed(name, Game::id, settings, setup.options, setup.saved)};
  }

  /// None if no such room is open. Throws std::invalid_argument if the room runs another game.
  template <class Game>
  [[nodiscard]] std::optional<RoomHandle<GameOf<Game>>> room(std::string_view name) {
    auto found = room_of_game(name, Game::id);
    if (!found) return std::nullopt;
    return RoomHandle<GameOf<Game>>{std::move(*found)};
  }
  /// Also a relay room. As it is told no game, a bare name is in the first lobby.
  [[nodiscard]] std::optional<AnyRoom> any_room(std::string_view name);

  /// Answers `join_requested`, and lets in all the seats that it asked for. Returns the id of the first, which is
  /// `PlayerId{}` if the client has gone, the room has no space, or the client is a spectator.
  PlayerId admit(JoinRequest request);
  /// The same, but the first seat is that of `returning` if the room still holds it, and else joins with `profile`.
  /// Throws std::invalid_argument if the room's game has another `Profile`. In a relay lobby, a profile for a client of
  /// another game or rules version refuses that client.
  template <class Game>
  PlayerId admit(JoinRequest request, const ProfileOf<Game>& profile, PlayerId returning = {}) {
    return admit_packed(request, Game::id, typeid(profile), to_bytes(profile), returning);
  }
  void refuse(JoinRequest request, std::string why);

  /// Shows a text to everyone, as a `notice::Warning`.
  void announce(const std::string& text);
  /// Kicks a player, and gives their address no new seat, also after a restart from `data_dir`, for which it waits for
  /// the disk. Throws std::invalid_argument if there is no such player, or no address is known for them.
  void ban(std::string_view room, PlayerId player, const std::string& why);
  /// False if the address was not banned.
  bool unban(const Address& address);
  [[nodiscard]] std::vector<Ban> bans() const;
  [[nodiscard]] std::vector<PlayerListing> players() const;

  /// Starts to move a room, as it plays, to the server at "HOST:PORT". `room_moved` or `move_failed` follows. Throws
  /// std::invalid_argument without a `fleet_secret`, or if the room is not open or is moving already.
  void move_room(std::string_view room, const std::string& to);
  /// Opens no more rooms for clients. With an address, moves all rooms there, and tries again after each failure.
  void drain(const std::string& to = {});
  void stop_draining();
  /// Whether it is draining, and can stop without a player noticing.
  [[nodiscard]] bool drained() const;

  /// Offers this server, which must host the same lobby, as the next host of a room that `migrates`. Give it the
  /// `rejoin_options` of this machine's client. It lets nobody in until it takes over, with `room_arrived`.
  void stand_by(const ClientOptions& guest);
  [[nodiscard]] bool is_standing_by() const;

  /// Empty until the rendezvous server has answered. A server that keeps its key keeps its code.
  [[nodiscard]] std::string join_code() const;
  [[nodiscard]] Address address() const;
  /// For clients to pin.
  [[nodiscard]] PublicKey public_key() const;
  /// The address and the key in one. `host` is the name or address that players reach this machine by; by default its
  /// `public_address`, or the one that it is bound to, or on all addresses, the first that others can dial.
  [[nodiscard]] Invite invite(std::string_view host = {}) const;
  /// The rooms in `data_dir` that no lobby has resumed, as when theirs was renamed. Their journals stay as they are.
  [[nodiscard]] std::vector<std::string> orphaned_rooms() const;
  [[nodiscard]] std::vector<LobbyListing> lobbies() const;
  /// Costs time in proportion to the number of clients.
  [[nodiscard]] ServerStats stats() const;

 private:
  friend struct detail::CApi;

  void add_lobby(std::shared_ptr<const detail::Rules> rules, Bytes settings, LobbyOptions lobby);
  void set_packed_lobby(std::optional<GameId> game, Bytes settings, LobbyOptions lobby);
  std::optional<AnyRoom> room_of_game(std::string_view name, std::optional<GameId> game);
  AnyRoom open_packed(std::string_view name, GameId game, const std::optional<Bytes>& settings,
                      const std::optional<RoomOptions>& options, const std::optional<Bytes>& saved);
  PlayerId admit_packed(JoinRequest request, GameId game, const std::type_info& type, Bytes profile,
                        PlayerId returning);

  std::unique_ptr<detail::ServerCore> core_;
};

}  // namespace netcore
