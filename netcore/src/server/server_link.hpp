#pragma once

#include <memory>
#include <optional>
#include <variant>

#include "connection/server_connection.hpp"
#include "transfer/transfer_channel.hpp"

namespace netcore::detail {

// This server's call to another, as a client that joins no room. It is dialled again when it falls silent.
class ServerLink {
 public:
  struct Up {};  // a new link: what was under way on the last one is lost
  using Incoming = std::variant<Up, notice::Out, fleet::Message, msg::ClaimAnswer>;

  // Throws as a client's constructor does.
  ServerLink(ClientOptions options, const ServerOptions& own, msg::Login login);

  // Call `begin_update`, then `poll` until it has nothing more, and `end_update` once all has been sent.
  void begin_update(Time now);
  std::optional<Incoming> poll();
  void end_update();

  [[nodiscard]] bool is_up() const { return is_up_ && connection.is_logged_in(); }
  [[nodiscard]] Duration silence() const { return now_ - heard_at_; }
  [[nodiscard]] ServerPlace place() const { return {to_string(connection.address()), connection.server_key()}; }

  ClientStats stats;
  ServerConnection connection;
  TransferChannel channel;

 private:
  std::optional<Incoming> read(const ServerMessage& message);

  bool is_up_ = false;
  Time now_;
  Time heard_at_;
  Time pinged_at_;
};

}  // namespace netcore::detail
