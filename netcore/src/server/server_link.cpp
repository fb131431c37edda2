#include "server/server_link.hpp"

#include <utility>

#include "wire/live.hpp"

namespace netcore::detail {
namespace {

constexpr Duration link_ping_interval = std::chrono::milliseconds{100};

ClientOptions through_own_socket(ClientOptions options, const ServerOptions& own) {
  if (own.open_socket) options.socket = own.open_socket();
  return options;
}

}  // namespace

ServerLink::ServerLink(ClientOptions options, const ServerOptions& own, msg::Login login)
    : connection{through_own_socket(std::move(options), own), std::move(login), nullptr, stats} {}

void ServerLink::begin_update(Time now) {
  now_ = now;
  connection.transport().update(now);
}

std::optional<ServerLink::Incoming> ServerLink::poll() {
  while (std::optional<ServerConnection::Incoming> incoming = connection.poll(now_)) {
    if (auto* out = std::get_if<notice::Out>(&*incoming)) return std::move(*out);
    if (std::holds_alternative<notice::Warning>(*incoming)) continue;
    heard_at_ = now_;
    if (std::holds_alternative<ServerConnection::Ready>(*incoming)) {
      is_up_ = false;
      channel = {};
    }
    const auto* message = std::get_if<ServerMessage>(&*incoming);
    if (auto news = message ? read(*message) : std::nullopt) return news;
  }
  if (is_up_ || !connection.is_logged_in()) return std::nullopt;
  is_up_ = true;
  return Up{};
}

std::optional<ServerLink::Incoming> ServerLink::read(const ServerMessage& message) {
  if (const auto* answer = std::get_if<msg::ClaimAnswer>(&message)) return *answer;
  const auto* piece = std::get_if<msg::Transfer>(&message);
  try {
    if (auto whole = piece ? channel.receive(*piece) : std::nullopt) return std::move(*whole);
  } catch (const DecodeError& error) {
    connection.close();
    return notice::Out{Reason::bad_request, std::string{"the other server cannot be read: "} + error.what()};
  }
  return std::nullopt;
}

void ServerLink::end_update() {
  if (is_up()) {
    channel.pump(connection);
    if (now_ - pinged_at_ >= link_ping_interval) {
      pinged_at_ = now_;
      connection.send_live(Bytes(sign_of_life_size));
    }
  }
  connection.transport().flush();
}

}  // namespace netcore::detail
