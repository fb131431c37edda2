// The handshake, on the control channel:
//   client: header, Noise request
//   server: header, Noise reply (or the header alone, to a peer of another version or with no encryption)
//   client: an empty sealed message, so that the server sends nothing before the client can open it
#include "security/secure_transport.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "netcore/text.hpp"
#include "security/crypto.hpp"
#include "transport/rate_limit.hpp"
#include "transport/raw_bytes.hpp"

namespace netcore {
namespace {

constexpr std::byte marker{0xe5};
constexpr std::byte version{1};
constexpr std::array preamble{marker, version};
constexpr std::string_view prologue = "netcore 1";

Bytes with_header(ByteView body) {
  Bytes message(preamble.size() + body.size());
  std::copy(body.begin(), body.end(), std::copy(preamble.begin(), preamble.end(), message.begin()));
  return message;
}

std::string number_of(std::byte byte) { return std::to_string(std::to_integer<int>(byte)); }

class SecureServer final : public SecureLayer {
 public:
  SecureServer(std::unique_ptr<Transport> inner, const SecretKey& key, SecureOptions options)
      : SecureLayer(std::move(inner), Role::server, options.handshake_timeout),
        identity_(key),
        handshakes_(options.handshakes_per_second, options.exempt_loopback) {}

 private:
  void begin_handshake(LinkId /*link*/, Session& /*session*/) override {}

  std::optional<TransportEvent> continue_handshake(LinkId link, Session& session, ByteView message) override {
    if (!looks_like_handshake(message) || message[1] != version) {
      send_handshake(link, preamble);
      return refuse(link);
    }
    if (!handshakes_.allow(remote_address(link), time())) return refuse(link);
    const auto response = noise::respond(view_of(prologue), identity_, message.subspan(preamble.size()));
    if (!response) return refuse(link);

    session.cipher.emplace(response->keys);
    session.handshake = response->handshake;
    session.awaits_confirmation = true;
    send_handshake(link, with_header(response->reply));
    return std::nullopt;
  }

  noise::KeyPair identity_;
  HostRateLimit handshakes_;
};

class SecureClient final : public SecureLayer {
 public:
  SecureClient(std::unique_ptr<Transport> inner, std::optional<PublicKey> pin)
      : SecureLayer(std::move(inner), Role::client, SecureOptions{}.handshake_timeout) {
    if (pin) pins.push_back(*pin);
  }

 private:
  void begin_handshake(LinkId link, Session& session) override {
    session.ephemeral = std::make_unique<noise::KeyPair>(make_secret_key());
    send_handshake(link, with_header(noise::request(*session.ephemeral)));
  }

  std::optional<TransportEvent> continue_handshake(LinkId link, Session& session, ByteView message) override {
    if (!looks_like_handshake(message)) return refuse(link, "the server does not encrypt, and this client does");
    if (message[1] != version) {
      return refuse(link, "the server's encryption has version " + number_of(message[1]) +
                              ", and this client's has version " + number_of(version));
    }
    const auto server = noise::finish(view_of(prologue), *session.ephemeral, message.subspan(preamble.size()));
    if (!server) return refuse(link);  // Damaged on the way: another try may help.
    if (const PublicKey& key = server->handshake.server_key; !pins.empty() && std::ranges::count(pins, key) == 0) {
      return refuse(link, "wrong key: the server's is " + to_hex(view_of(key)) + ", not the pinned key " +
                              to_hex(view_of(pins.front())));
    }

    session.ephemeral.reset();
    session.cipher.emplace(server->keys);
    session.handshake = server->handshake;
    session.connected = true;
    send_handshake(link, seal(session, Channel::control, {}));
    return TransportEvent{.kind = TransportEvent::Kind::connected, .link = link};
  }
};

}  // namespace

std::unique_ptr<SecureLayer> secure_server(std::unique_ptr<Transport> inner, const SecretKey& key,
                                           SecureOptions options) {
  return std::make_unique<SecureServer>(std::move(inner), key, options);
}

std::unique_ptr<SecureLayer> secure_client(std::unique_ptr<Transport> inner, std::optional<PublicKey> pin) {
  return std::make_unique<SecureClient>(std::move(inner), pin);
}

bool looks_like_handshake(ByteView first_message) {
  return first_message.size() >= preamble.size() && first_message[0] == marker;
}

}  // namespace netcore
