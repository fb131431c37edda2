#pragma once

#include <memory>
#include <optional>

#include "rendezvous/host_socket.hpp"
#include "server/client_table.hpp"
#include "server/lobbies.hpp"
#include "server/server_link.hpp"

namespace netcore::detail {

// A guest's side of host migration: it keeps a copy of the host's room, and goes on with it if the host leaves or
// falls silent. A silent host may only be cut off, so it then keeps calling to settle which of the two goes on.
class Standby {
 public:
  struct Server {
    const ServerOptions* options = nullptr;
    Lobbies* lobbies = nullptr;
    ClientTable* clients = nullptr;
    HostSocket* code = nullptr;  // null without a rendezvous server
    Reporter* reporter = nullptr;
    std::uint16_t port = 0;
    std::optional<PublicKey> key;
  };

  // Throws std::invalid_argument.
  Standby(const Server& server, ClientOptions guest);

  void update(Time now);
  [[nodiscard]] bool has_ended() const { return !link_; }
  void stop();

 private:
  void follow(ServerLink::Incoming& incoming, Time now);
  void offer();
  void copy(fleet::Message& message, Time now);
  Room* take_over(Time now);
  void claim(ServerLink::Incoming& incoming, Time now);
  void end(const std::string& why = {});

  Server server_;
  ClientOptions guest_;
  msg::Login login_;
  std::unique_ptr<ServerLink> link_;
  TransferId id_ = 0;
  std::optional<RoomCopy> copy_;
  Time updated_at_;

  std::weak_ptr<Room> taken_;  // from a silent host
  std::optional<Time> claim_until_;
  ServerPlace old_host_;
};

}  // namespace netcore::detail
