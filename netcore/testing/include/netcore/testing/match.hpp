// A server and its clients in one process, in virtual time, for tests that read as stories:
//
//   netcore::testing::Match<Game> match{{.players = 2, .link = netcore::LinkConditions::even(100ms, 0.05)}};
//   match.run(10s);
//   match.cut_link(0, 8s);
//   match.run(12s);
//   EXPECT_TRUE(match.all_agree());
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "netcore/client.hpp"
#include "netcore/link.hpp"
#include "netcore/memory_network.hpp"
#include "netcore/server.hpp"

namespace netcore::testing {

/// True, or false with a reason. GoogleTest's `EXPECT_TRUE(verdict) << verdict` shows it.
struct Verdict {
  std::string fault;

  explicit operator bool() const { return fault.empty(); }
};

std::ostream& operator<<(std::ostream& out, const Verdict& verdict);

enum class Network : std::uint8_t {
  memory,    ///< In virtual time. One seed gives one match.
  loopback,  ///< UDP, behind a `LinkSimulator` for each client, in real time.
};

struct MatchOptions {
  int players = 2;              ///< Clients to start with, one seat each.
  Mode mode = Mode::automatic;  ///< The clients'. A game with secrets has the frame feed only if `lobby` names it.
  LinkConditions link;
  Tuning tuning;
  LobbyOptions lobby;
  ServerOptions server;  ///< The match sets its address, `encrypt` and `seed`.
  bool relay = false;    ///< Host a relay lobby. The clients bring the settings.
  bool encrypt = false;
  std::uint64_t seed = 1;
  Network network = Network::memory;
  Duration picture = std::chrono::milliseconds{8};      ///< Between two updates of a client.
  Duration server_pace = std::chrono::milliseconds{2};  ///< Between two updates of the server; less than a tick.
  /// Called after the game is hosted, also on a restart: for more lobbies, or rooms that the program opens.
  std::function<void(Server&)> on_start;
};

/// All of a match that does not depend on its game. Clients are numbered from 0 in the order that they were added.
class AnyMatch {
 public:
  AnyMatch(const AnyMatch&) = delete;
  AnyMatch& operator=(const AnyMatch&) = delete;

  void run(Duration duration);
  /// Asks after every update of anyone. False if `limit` passed first.
  [[nodiscard]] bool run_until(const std::function<bool()>& done, Duration limit = std::chrono::seconds{10});
  /// Runs until `all_agree`, and says why not if `limit` passed first.
  [[nodiscard]] Verdict settle(Duration limit = std::chrono::seconds{10});
  [[nodiscard]] Time now() const;
  [[nodiscard]] Duration elapsed() const;

  /// `never_disagreed`, and each client that runs and wants a room is playing: its feeds are live, at most a second
  /// plus its link's delay behind, and hold what the server held on that tick.
  [[nodiscard]] Verdict all_agree() const;
  /// Each confirmed world is checked as it appears. A frame feed's must be the server's. A state feed's must have
  /// the server's values, all that is in sight and nothing beyond. In a relay room the clients are compared.
  [[nodiscard]] Verdict never_disagreed() const;

  /// What the next client would get by default: the match's mode and tuning, the server's password and key, and a name
  /// of its own.
  [[nodiscard]] ClientOptions client_options() const;
  /// Returns its number. The match sets `address` and `encrypt`.
  std::size_t add_client(std::optional<ClientOptions> options = {}, std::optional<LinkConditions> link = {});
  std::size_t add_client(Mode mode);
  std::size_t add_spectator(Mode mode);
  [[nodiscard]] std::size_t size() const;
  /// Throws std::logic_error for one that has crashed.
  [[nodiscard]] AnyClient& any_client(std::size_t index) const;
  [[nodiscard]] bool is_running(std::size_t index) const;

  void set_link(std::size_t index, const LinkConditions& link);
  /// Nothing passes for this long. Zero plugs the cable back in.
  void cut_link(std::size_t index, Duration duration);
  /// The client gets no `update` for this long.
  void freeze(std::size_t index, Duration duration);
  /// Its clock runs this much faster than the server's: 0.01 gains 10 ms a second.
  void set_drift(std::size_t index, double drift);
  void set_picture(std::size_t index, Duration picture);
  /// Destroys the client without a word to the server.
  void crash(std::size_t index);
  /// A new client at a new address, with the tokens and the mode of the old one, which crashes if it still runs.
  void restart(std::size_t index, std::optional<Base> base = {});
  /// `corrupt_world`, with the frame feed excused from `never_disagreed` until it is right again.
  void corrupt(std::size_t index);
  [[nodiscard]] bool is_corrupted(std::size_t index) const;
  /// Shows each message that reaches a client to a function that may change it. Needs the memory network.
  void intercept(std::size_t index, std::function<void(Channel, Bytes&)> see);

  /// What `Match::drive` and `Match::watch` are made of: each is given a client's number. Setting a hook
  /// replaces the one before, here and in `serve`.
  using Hook = std::function<void(std::size_t)>;
  void before_updates(Hook hook);
  void after_updates(Hook hook);

  /// Throws std::logic_error while it is down.
  [[nodiscard]] Server& server() const;
  void freeze_server(Duration duration);
  void crash_server();
  /// At the same address and with the same key. Rooms come back only from a `data_dir`.
  void restart_server();
  /// Called after each update of the server, as its program would run.
  void serve(std::function<void(Server&)> program);
  /// Takes what `Server::poll` has, and returns all that was taken so far.
  const std::vector<ServerEvent>& server_events();

  /// Takes what `Client::poll` has, and returns all of this kind that was taken so far.
  template <class Kind>
  std::vector<Kind> notices(std::size_t index) {
    std::vector<Kind> found;
    for (const Notice& notice : all_notices(index)) {
      if (const Kind* kind = std::get_if<Kind>(&notice)) found.push_back(*kind);
    }
    return found;
  }

  /// For taps, and for endpoints of your own. Throws std::logic_error on the loopback network.
  [[nodiscard]] MemoryNetwork& network() const;
  /// A client's place on the memory network.
  [[nodiscard]] Address address_of(std::size_t index) const;

 protected:
  struct GameBinding {
    std::function<void(Server&, const LobbyOptions&)> host;
    std::function<std::shared_ptr<AnyClient>(ClientOptions, std::unique_ptr<Transport>)> make_client;
    Bytes settings;
  };

  AnyMatch(MatchOptions options, GameBinding binding);
  ~AnyMatch();

 private:
  const std::vector<Notice>& all_notices(std::size_t index);

  class Impl;
  std::unique_ptr<Impl> impl_;
};

/// `Hosted` is the game, or a type derived from it that only the server has.
template <class Hosted>
class Match : public AnyMatch {
 public:
  using Game = GameOf<Hosted>;
  using Visitor = std::function<void(std::size_t index, Client<Game>& client)>;

  /// Nothing happens until it is run. Throws std::invalid_argument for options that cannot work.
  explicit Match(MatchOptions options = {}, const SettingsOf<Game>& settings = {}, const Hosted& game = {})
      : AnyMatch{std::move(options), bind_game(game, settings)} {}

  [[nodiscard]] Client<Game>& client(std::size_t index) const { return static_cast<Client<Game>&>(any_client(index)); }

  /// Called before each update of each client, to set its input.
  void drive(Visitor driver) { before_updates(hook_of(std::move(driver))); }
  /// Called after each update of each client, when a game would draw.
  void watch(Visitor watcher) { after_updates(hook_of(std::move(watcher))); }

  /// Throws std::bad_optional_access if no such room is open.
  [[nodiscard]] RoomHandle<Game> room(std::string_view name = "main") const {
    return server().template room<Game>(name).value();
  }
  /// The server's world. It is valid while the room is open.
  [[nodiscard]] const World<Game>& world(std::string_view name = "main") const { return room(name).world(); }

  /// Takes what `Client::poll_event` has, and returns all that was taken so far.
  const std::vector<Fired<EventOf<Game>>>& events(std::size_t index) {
    events_.resize(size());
    while (auto fired = client(index).poll_event()) events_[index].push_back(std::move(*fired));
    return events_[index];
  }

 private:
  static GameBinding bind_game(const Hosted& game, const SettingsOf<Game>& settings) {
    return {[game, settings](Server& server, const LobbyOptions& lobby) { server.host(game, settings, lobby); },
            [game](ClientOptions options, std::unique_ptr<Transport> transport) -> std::shared_ptr<AnyClient> {
              return std::make_shared<Client<Game>>(std::move(options), game, std::move(transport));
            },
            to_bytes(settings)};
  }

  Hook hook_of(Visitor visitor) {
    if (!visitor) return nullptr;
    return [this, visit = std::move(visitor)](std::size_t index) { visit(index, client(index)); };
  }

  std::vector<std::vector<Fired<EventOf<Game>>>> events_;
};

}  // namespace netcore::testing
