#pragma once

#include <optional>

#include "server/admission.hpp"
#include "server/room_importer.hpp"
#include "server/standby_list.hpp"

namespace netcore::detail {

// What the server does with each message from a client.
class RequestHandler {
 public:
  RequestHandler(const ServerOptions& options, Lobbies& lobbies, Admission& admission, RoomImporter& importer,
                 StandbyList& standbys);

  void set_secrets(const ServerOptions& options);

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
  void handle(RemoteClient& client, msg::Standby& offer);
  void handle(RemoteClient& client, msg::Claim& claim);
  // The rest concern the room that the client is in.
  template <class Message>
  void handle(RemoteClient& client, Message& message);

  const Limits* limits_;
  bool encrypts_;
  Login::Secrets secrets_;
  Lobbies* lobbies_;
  Admission* admission_;
  RoomImporter* importer_;
  StandbyList* standbys_;
  Time now_;
  ClientPacket packet_;
};

}  // namespace netcore::detail
