// What the server does with each message from a client. Bad bytes throw DecodeError, which is counted; a Refusal
// ends the connection.
#include <string>

#include "server/server_core.hpp"
#include "transport/secure_transport.hpp"

namespace netcore::detail {
namespace {

using Allowance = Connection::Allowance;

void obey_in_room(Member& member, const msg::StartFeed& start) { member.start_feed(start); }
void obey_in_room(Member& member, const msg::StopFeed& stop) { member.stop_feed(stop.feed); }
void obey_in_room(Member& member, const msg::Hash& hash) { member.room().vote(member, hash); }

void obey_in_room(Member& member, const msg::Kick& kick) {
  if (member.room().is_creator(member)) member.room().kick(kick.player, "the room's creator removed you");
}

void obey_in_room(Member& member, const msg::SwitchMode& request) {
  if (member.room().is_creator(member)) member.room().switch_everyone(request.mode);
}

// A second greeting means nothing.
void obey_in_room(Member& /*member*/, const msg::Hello& /*hello*/) {}
void obey_in_room(Member& /*member*/, const msg::Login& /*login*/) {}

Refusal too_large(const char* what, std::size_t size, int limit) {
  return {Reason::over_limit, std::string{what} + " of " + std::to_string(size) +
                                  " bytes is over the server's limit of " + std::to_string(limit)};
}

}  // namespace

template <class Message>
void ServerCore::obey(Connection& connection, Message& message) {
  connection.spend(Allowance::requests);
  if (Member* member = connection.member) member->room().guard([&] { obey_in_room(*member, message); });
}

void ServerCore::receive(Connection& connection, Channel channel, ByteView data) {
  connection.spend(Allowance::packets);
  if (channel == Channel::live) return receive_packet(connection, data);
  if (std::ssize(data) > context_.limits().message_size)
    throw too_large("a message", data.size(), context_.limits().message_size);
  if (!connection.greeted && !context_.options.encrypt && looks_like_handshake(data)) {
    throw Refusal{Reason::untrusted, "the server does not encrypt"};
  }

  ClientMessage message = decode_client_message(data);
  if (!connection.login) return greet(connection, message);
  connection.heard_at = context_.now;
  std::visit([&](auto& request) { obey(connection, request); }, message);
}

// A client that does not log in is never heard, so it is soon dropped as silent.
void ServerCore::greet(Connection& connection, const ClientMessage& message) {
  if (const auto* hello = std::get_if<msg::Hello>(&message)) {
    if (hello->protocol != protocol_version) {
      throw Refusal{Reason::version_mismatch, "the server speaks protocol version " + std::to_string(protocol_version) +
                                                  ", and this client version " + std::to_string(hello->protocol)};
    }
    connection.greeted = true;
    return;
  }
  const auto* login = std::get_if<msg::Login>(&message);
  if (!login || !connection.greeted) throw Refusal{Reason::bad_request, "a client must first say hello and log in"};
  if (auto fault = fault_in_name("game", login->game, Limits{}); !fault.empty()) {
    throw Refusal{Reason::bad_request, std::move(fault)};
  }
  const std::string& password = context_.options.password;
  if (!password.empty() &&
      !same_secret(std::as_bytes(std::span{password}), std::as_bytes(std::span{login->password}))) {
    throw Refusal{Reason::wrong_password, login->password.empty() ? "the server needs a password" : "wrong password"};
  }
  connection.login = *login;
  connection.login->password = {};
  connection.heard_at = context_.now;
  connection.send(msg::LoggedIn{});
}

void ServerCore::receive_packet(Connection& connection, ByteView packet) {
  if (!connection.login) return;
  connection.heard_at = context_.now;
  if (connection.member && packet.size() != sign_of_life_size) return connection.member->receive_packet(packet);
  connection.send_live(Bytes(sign_of_life_size));
}

void ServerCore::obey(Connection& connection, msg::Live& live) { receive_packet(connection, live.packet); }

void ServerCore::obey(Connection& connection, msg::Join& join) {
  msg::Leave leave;
  obey(connection, leave);
  admission_.join(connection, join);
}

void ServerCore::obey(Connection& connection, msg::Leave& /*leave*/) {
  connection.spend(Allowance::requests);
  connection.review.reset();
  if (Member* member = connection.member) member->room().remove(*member, true);
}

void ServerCore::obey(Connection& connection, msg::ListLobbies& /*request*/) {
  connection.spend(Allowance::requests);
  connection.send_bulk(msg::Lobbies{lobbies_.listings()});
}

void ServerCore::obey(Connection& connection, msg::Preferences& preferences) {
  connection.spend(Allowance::requests);
  connection.reliable_live = preferences.reliable_live;
  if (connection.member) connection.member->follow(preferences.follow);
}

void ServerCore::obey(Connection& connection, msg::Command& command) {
  connection.spend(Allowance::commands);
  if (std::ssize(command.payload) > context_.limits().command_size) {
    throw too_large("a command", command.payload.size(), context_.limits().command_size);
  }
  if (connection.member) connection.member->receive_command(std::move(command));
}

}  // namespace netcore::detail
