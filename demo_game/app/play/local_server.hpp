// The server that is built into the demo. On a guest's machine it stands by, to take over from a host who has gone.
#pragma once

#include <optional>
#include <span>

#include "app/play/hosting.hpp"
#include "app/play/house_bots.hpp"
#include "app/play/plan.hpp"
#include "netcore/server.hpp"

namespace walk {

class LocalServer {
 public:
  /// On `network` if there is one, else on real sockets. Throws std::runtime_error if the port is taken.
  LocalServer(Plan plan, netcore::MemoryNetwork* network);

  void wait(netcore::Duration limit) { server_->wait(limit); }
  void update(netcore::Time now);
  /// Hands the game over, or else tells the clients why. Returns once they have heard, or after two seconds.
  void stop();

  /// Offers to take over the room that `client` plays in, unless it has a room or has offered already.
  void stand_by(const netcore::ClientOptions& client);
  /// For as long as this server runs, unless they play on this machine.
  void remove(PlayerId player);
  void give(const Order& order);

  [[nodiscard]] netcore::Address listening_address() const { return listening_address_; }
  /// Where this machine reaches it.
  [[nodiscard]] netcore::Address address() const;
  [[nodiscard]] netcore::Invite invite() const { return invite_; }
  /// None unless others can join a room here. `own` are no guests.
  [[nodiscard]] std::optional<Hosting> hosting(std::span<const PlayerId> own);

 private:
  void open_to_others();
  void open_with_page(const netcore::ServerOptions& options);
  void take(const netcore::ServerEvent& event, netcore::Time now);
  Evening evening();
  std::size_t remove_bots_of_last_host();
  void add_bots(std::size_t count, netcore::Time now);

  Plan plan_;
  netcore::MemoryNetwork* network_;
  std::optional<netcore::Server> server_;
  netcore::Address listening_address_;
  netcore::Invite invite_;
  std::string link_;
  std::string room_;  // empty while there is none
  std::optional<HouseBots> bots_;
};

}  // namespace walk
