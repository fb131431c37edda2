#pragma once

#include <optional>

#include "server/admission.hpp"

namespace netcore::detail {

// What the server does with each message from a client.
class RequestHandler {
 public:
  RequestHandler(const ServerOptions& options, Lobbies& lobbies, Admission& admission);

  // Bad bytes throw DecodeError. A Refusal ends the connection.
  void receive(RemoteClient& client, Channel channel, ByteView data, Time now);

 private:
  void log_in(RemoteClient& client, ByteView data);
  void receive_packet(RemoteClient& client, ByteView packet);
  void leave_room(RemoteClient& client);

  void handle(RemoteClient& client, msg::Join& join);
  void handle(RemoteClient& client, msg::Leave& leave);
  void handle(RemoteClient& client, msg::ListLobbies& request);
  void handle(RemoteClient& client, msg::Live& live);
  void handle(RemoteClient& client, msg::Preferences& preferences);
  void handle(RemoteClient& client, msg::Command& command);
  void handle(RemoteClient& client, msg::WorldReport& report);
  void handle(RemoteClient& client, msg::MessagesRead& receipt);
  // The rest concern the room that the client is in.
  template <class Message>
  void handle(RemoteClient& client, Message& message);

  const Limits* limits_;
  bool encrypts_;
  std::optional<PasswordKey> password_;
  Lobbies* lobbies_;
  Admission* admission_;
  Time now_;
  ClientPacket packet_;
};

}  // namespace netcore::detail
