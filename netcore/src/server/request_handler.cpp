#include "server/request_handler.hpp"

#include <string>
#include <type_traits>

#include "security/secure_transport.hpp"

namespace netcore::detail {
namespace {

using Spend = RequestLimiter::Kind;

void check_size(const char* what, std::size_t size, int limit) {
  if (size <= static_cast<std::size_t>(limit)) return;
  throw Refusal{Reason::over_limit, std::string{what} + " of " + std::to_string(size) +
                                        " bytes is over the server's limit of " + std::to_string(limit)};
}

}  // namespace

RequestHandler::RequestHandler(const ServerOptions& options, Lobbies& lobbies, Admission& admission,
                               RoomImporter& importer, StandbyList& standbys)
    : limits_{&options.limits},
      encrypts_{options.encrypt},
      lobbies_{&lobbies},
      admission_{&admission},
      importer_{&importer},
      standbys_{&standbys} {
  set_secrets(options);
}

void RequestHandler::set_secrets(const ServerOptions& options) {
  secrets_ = {};
  if (!options.password.empty()) secrets_.password = password_key(options.password);
  if (!options.fleet_secret.empty()) secrets_.fleet = password_key(options.fleet_secret);
}

// A second greeting means nothing.
template <class Message>
void RequestHandler::handle(RemoteClient& client, [[maybe_unused]] Message& message) {
  client.limiter.spend(Spend::request, now_);
  const std::shared_ptr<Member> member = client.member.lock();
  if (!member) return;
  Room& room = *client.room;
  if constexpr (std::is_same_v<Message, msg::StartFeed>) {
    room.guard([&] { client.start_feed(*member, message, now_); });
  } else if constexpr (std::is_same_v<Message, msg::StopFeed>) {
    member->feeds().stop(message.feed);
  } else if constexpr (std::is_same_v<Message, msg::Kick>) {
    if (room.is_creator(*member)) room.kick(message.player, "the room's creator removed you");
  } else if constexpr (std::is_same_v<Message, msg::SwitchMode>) {
    if (room.is_creator(*member)) room.switch_everyone(message.mode);
  } else if constexpr (std::is_same_v<Message, msg::CanMove>) {
    member->can_move = true;
  }
}

void RequestHandler::receive(RemoteClient& client, Channel channel, ByteView data, Time now) {
  now_ = now;
  if (client.login.is_done() && client.login.is_of_fleet() && channel != Channel::live) {
    client.is_server = true;
    client.heard_at = now;
    const ClientMessage message = decode_client_message(data);
    if (const auto* piece = std::get_if<msg::Transfer>(&message)) importer_->receive(client, *piece, now);
    return;
  }
  client.limiter.spend(Spend::packet, now);
  if (channel == Channel::live) return receive_packet(client, data);
  check_size("a message", data.size(), limits_->message_size);
  if (!client.login.is_done()) return log_in(client, data);

  ClientMessage message = decode_client_message(data);
  client.heard_at = now;
  std::visit([&](auto& request) { handle(client, request); }, message);
}

// A client that does not log in counts as silent, so it is soon dropped.
void RequestHandler::log_in(RemoteClient& client, ByteView data) {
  if (!client.login.has_greeted() && !encrypts_ && looks_like_handshake(data)) {
    throw Refusal{Reason::untrusted, "the server does not encrypt"};
  }
  if (const auto answer = client.login.receive(decode_client_message(data), secrets_)) {
    client.connection.send(*answer);
    client.heard_at = now_;
  }
}

void RequestHandler::receive_packet(RemoteClient& client, ByteView packet) {
  if (!client.login.is_done()) return;
  client.heard_at = now_;
  const std::shared_ptr<Member> member = client.member.lock();
  if (!member || packet.size() == sign_of_life_size) return client.connection.send_live(Bytes(sign_of_life_size));
  if (member->read_packet(packet, packet_)) client.room->guard([&] { member->receive(packet_, now_); });
}

void RequestHandler::leave_room(RemoteClient& client) {
  client.limiter.spend(Spend::request, now_);
  client.review.reset();
  if (const std::shared_ptr<Member> member = client.member.lock()) client.room->remove(*member);
}

void RequestHandler::handle(RemoteClient& client, msg::Join& join) {
  leave_room(client);
  if (join.room_password_withheld) client.limiter.spend(Spend::room_password, now_);
  if (join.handover != 0) importer_->start(join.handover, now_);
  admission_->join(client, join, now_);
}

void RequestHandler::handle(RemoteClient& client, msg::Standby& offer) {
  client.limiter.spend(Spend::request, now_);
  if (!client.limiter.may_have_history(now_))
    throw Refusal{Reason::over_limit, "this standby asked for a copy too often"};
  standbys_->add(client, offer);
}

void RequestHandler::handle(RemoteClient& client, msg::Claim& claim) {
  client.limiter.spend(Spend::request, now_);
  standbys_->settle(client, claim, now_);
}

void RequestHandler::handle(RemoteClient& client, msg::Leave& /*leave*/) { leave_room(client); }
void RequestHandler::handle(RemoteClient& client, msg::Live& live) { receive_packet(client, live.packet); }

void RequestHandler::handle(RemoteClient& client, msg::ListLobbies& /*request*/) {
  client.limiter.spend(Spend::request, now_);
  client.connection.send_bulk(msg::Lobbies{lobbies_->listings()});
}

void RequestHandler::handle(RemoteClient& client, msg::Preferences& preferences) {
  client.limiter.spend(Spend::request, now_);
  client.connection.set_reliable_live(preferences.reliable_live);
  if (const std::shared_ptr<Member> member = client.member.lock()) member->feeds().follow(preferences.follow);
}

void RequestHandler::handle(RemoteClient& client, msg::Command& command) {
  client.limiter.spend(Spend::command, now_);
  check_size("a command", command.payload.size(), limits_->command_size);
  if (const std::shared_ptr<Member> member = client.member.lock()) member->receive(std::move(command));
}

// It counts only as a packet, or a busy chat would use up the client's requests.
void RequestHandler::handle(RemoteClient& client, msg::MessagesRead& receipt) {
  if (const std::shared_ptr<Member> member = client.member.lock()) member->messages().receive(receipt);
}

void RequestHandler::handle(RemoteClient& client, msg::WorldReport& report) {
  // The server paces the pieces itself.
  if (!std::holds_alternative<msg::KeyframePiece>(report)) client.limiter.spend(Spend::request, now_);
  if (const std::shared_ptr<Member> member = client.member.lock()) client.room->receive(*member, report);
}

}  // namespace netcore::detail
