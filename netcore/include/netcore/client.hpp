// One player's, or one couch's, side of a match:
//
//   netcore::Client<Game> client{{.address = "host:7777"}};
//   while (running) {
//     client.set_input(read_keys());
//     client.update(netcore::now());
//     if (const auto* world = client.view()) draw(*world);
//   }
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "netcore/client_options.hpp"
#include "netcore/client_stats.hpp"
#include "netcore/notice.hpp"
#include "netcore/rules.hpp"
#include "netcore/transport.hpp"

namespace netcore {

enum class Status : std::uint8_t {
  connecting,
  in_lobby,  ///< Connected, and in no room.
  joining,
  loading,  ///< In a room; no feed is live yet.
  playing,
  reconnecting,
  ended,  ///< Not connected, and not trying to be.
};

namespace detail {
class ClientCore;
struct Inspector;
}  // namespace detail

/// All of a client that does not depend on its game. It is not thread-safe.
class AnyClient {
 public:
  /// Receives, steps, predicts and sends. Call it once a picture, and at least once a tick.
  void update(Time now);
  /// For a program with no picture to wait for: blocks until `update` has work, for at most `limit`.
  void wait(Duration limit);
  /// When the next input is due.
  [[nodiscard]] Time next_update() const;
  /// The oldest notice not yet taken. The newest 1,024 are kept.
  std::optional<Notice> poll();

  [[nodiscard]] Status status() const;
  /// The latest `notice::Out`, until the next join. A match that has finished stays the reason when the server goes.
  [[nodiscard]] const std::optional<notice::Out>& why_out() const;
  [[nodiscard]] const ClientStats& stats() const;

  /// Starts the feeds that are missing, and drops the others once those are live. Nothing resets.
  void set_mode(Mode mode);
  /// Never `automatic`: until a room has decided that, it is `frame`.
  [[nodiscard]] Mode mode() const;
  /// The feed behind `view()`, `predicted()` and `confirmed()`.
  [[nodiscard]] Feed main_feed() const;
  /// Throws std::invalid_argument for an `input_delay` out of range.
  void set_tuning(const Tuning& tuning);
  [[nodiscard]] const Tuning& tuning() const;

  /// Leaves the present room, if any, and joins another on the same connection.
  void join(JoinOptions options);
  /// Frees the seats, and stays connected.
  void leave();
  /// Closes the connection and keeps the seats. Go on calling `update` while `closing`, so that the server hears.
  void disconnect();
  [[nodiscard]] bool closing() const;
  /// Connects again and retakes the seats, with worlds that start afresh from `base`. The server must still have the
  /// same key; a `join` after the connection has ended takes a new one.
  void rejoin(Base base = Base::cheapest);
  /// Answered by `notice::Lobbies`.
  void list_lobbies();

  /// "LOBBY/ROOM", and the rest of what the server said at the join. Only `modes` is kept current.
  [[nodiscard]] const RoomListing& room() const;
  /// One for each seat; empty until the client has joined.
  [[nodiscard]] std::span<const PlayerId> players() const;
  /// `PlayerId{}` without that seat. It stays after the match has finished, to compare with the last world.
  [[nodiscard]] PlayerId player(std::size_t seat = 0) const;
  /// The secrets that give these seats back, as text, also to another process.
  [[nodiscard]] std::vector<std::string> tokens() const;
  /// The options with which another client would take these seats, wherever the room is now.
  [[nodiscard]] ClientOptions rejoin_options() const;
  /// Whose sight a state spectator gets. By default, the first player's.
  void follow(PlayerId player);

  /// Whether this client has the seat that opened the room `as_creator`, which may kick and switch everyone.
  [[nodiscard]] bool is_creator() const;
  void kick(PlayerId player);
  void switch_everyone(Mode mode);

  /// How many more inputs `update(now)` would take, one a tick, than `queue_input` has been given.
  /// From this call until the next `set_input`, no tick is stamped without a queued input.
  [[nodiscard]] int inputs_due(Time now, std::size_t seat = 0);
  /// Whether the state feed's confirmed world has an older value of this entity, as it did not fit the snapshot.
  [[nodiscard]] bool is_stale(EntityId id) const;
  /// Changes one field of the frame feed's confirmed world, to show a desync being found and repaired.
  void corrupt_world();

 protected:
  enum class Which : std::uint8_t { confirmed, predicted, view };

  AnyClient(std::shared_ptr<const detail::Rules> rules, ClientOptions options, std::unique_ptr<Transport> transport);
  AnyClient(AnyClient&& other) noexcept;
  AnyClient& operator=(AnyClient&& other) noexcept;
  ~AnyClient();

  void set_packed_input(detail::Packed input, std::size_t seat);
  void queue_packed_input(detail::Packed input, std::size_t seat);
  std::uint32_t send_packed(Bytes command, std::size_t seat);
  std::optional<Fired<Bytes>> poll_packed_event();
  [[nodiscard]] const detail::Simulation* world(Which which, std::optional<Feed> feed) const;

 private:
  friend struct detail::Inspector;

  std::unique_ptr<detail::ClientCore> core_;
};

/// A client of one game. Its worlds and events have the game's own types. It can be moved.
/// Destroying it keeps its seats reserved, as a crash does: call `leave` first to free them.
template <class Game>
class Client : public AnyClient {
 public:
  /// Starts to connect, over ENet unless a transport is given. Throws std::invalid_argument for options that cannot
  /// work, and std::runtime_error for an unknown host.
  explicit Client(ClientOptions options = {}, Game game = {}, std::unique_ptr<Transport> transport = nullptr)
      : AnyClient{make_rules(std::move(game)), std::move(options), std::move(transport)} {}

  /// What the player holds from now on. Keep one Input alive and change it, so that its `Presses` keep counting.
  /// Throws std::length_error past `max_input_size`, and std::out_of_range past `max_local_seats`.
  void set_input(const InputOf<Game>& input, std::size_t seat = 0) {
    set_packed_input(detail::pack_bits(detail::saver(input)), seat);
  }

  /// An input for exactly one tick, after those queued before: `while (client.inputs_due(now) > 0) queue_input(…)`.
  /// Throws as `set_input` does, and std::length_error with 1,024 queued.
  void queue_input(const InputOf<Game>& input, std::size_t seat = 0) {
    queue_packed_input(detail::pack_bits(detail::saver(input)), seat);
  }

  /// Applied once, in order, across loss and reconnects; `notice::CommandDone` follows with the number returned.
  /// Throws std::length_error for a command over the server's size limit or with 1,024 waiting,
  /// std::out_of_range for a field outside its range, and std::logic_error without a seat.
  std::uint32_t send(const CommandOf<Game>& command, std::size_t seat = 0) {
    return send_packed(to_bytes(command), seat);
  }

  /// The oldest event not yet taken. The newest 4,096 are kept. Catching up after a join fires none.
  std::optional<Fired<EventOf<Game>>> poll_event() {
    while (const auto packed = poll_packed_event()) {
      Fired<EventOf<Game>> fired{.tick = packed->tick, .cancelled = packed->cancelled};
      if (detail::try_unpack(packed->event, detail::loader(fired.event))) return fired;
    }
    return std::nullopt;
  }

  /// What to draw: my entities predicted, others interpolated, corrections fading out.
  /// This world and the next two are null while their feed is off or has no base, which can also happen during play.
  /// They are valid until the next call that is not const.
  [[nodiscard]] const WorldOf<Game>* view(std::optional<Feed> feed = {}) const { return get(Which::view, feed); }
  /// The confirmed world, stepped through my inputs and commands that the server has not confirmed yet.
  [[nodiscard]] const WorldOf<Game>* predicted(std::optional<Feed> feed = {}) const {
    return get(Which::predicted, feed);
  }
  /// What the server has said.
  [[nodiscard]] const WorldOf<Game>* confirmed(std::optional<Feed> feed = {}) const {
    return get(Which::confirmed, feed);
  }

 private:
  [[nodiscard]] const WorldOf<Game>* get(Which which, std::optional<Feed> feed) const {
    return detail::world_in<GameOf<Game>>(world(which, feed));
  }
};

}  // namespace netcore
