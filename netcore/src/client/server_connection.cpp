#include "client/server_connection.hpp"

#include <stdexcept>
#include <utility>

#include "security/secure_transport.hpp"
#include "transport/enet_transport.hpp"

namespace netcore::detail {
namespace {

constexpr Duration longest_silence = std::chrono::seconds{1};
// A new link on a bad network needs longer, or each would be replaced before its first answer came.
constexpr Duration longest_first_silence = std::chrono::seconds{3};

Invite invite_in(const ClientOptions& options) {
  Invite invite = parse_invite(options.address);
  if (invite.key && options.server_key && invite.key != options.server_key) {
    throw std::invalid_argument{"the invite's key is not the pinned server key"};
  }
  if (!invite.key) invite.key = options.server_key;
  if (invite.key && !options.encrypt) throw std::invalid_argument{"a pinned server key needs encryption"};
  return invite;
}

}  // namespace

ServerConnection::ServerConnection(const ClientOptions& options, msg::Login login, std::unique_ptr<Transport> transport,
                                   ClientStats& stats)
    : ServerConnection{options, invite_in(options), std::move(login), std::move(transport), stats} {}

ServerConnection::ServerConnection(const ClientOptions& options, const Invite& invite, msg::Login login,
                                   std::unique_ptr<Transport> transport, ClientStats& stats)
    : login_{std::move(login)},
      connect_timeout_{options.connect_timeout},
      reconnect_timeout_{options.reconnect_timeout},
      stats_{&stats},
      transport_{secured(std::move(transport), options, invite)},
      dialer_{*transport_, resolve_all(invite.address)},
      credentials_{options.password, invite.key.has_value()},
      reliable_live_{options.tuning.reliable_live} {}

std::unique_ptr<Transport> ServerConnection::secured(std::unique_ptr<Transport> transport, const ClientOptions& options,
                                                     const Invite& invite) {
  if (!transport) transport = open_enet({});
  if (!options.encrypt) return transport;
  std::unique_ptr<SecureLayer> secure = secure_client(std::move(transport), invite.key);
  secure_ = secure.get();
  return secure;
}

void ServerConnection::open() {
  close();
  open_ = true;
  credentials_.start_over();
}

void ServerConnection::close() {
  dialer_.stop();
  if (link_) transport_->close(*link_);
  transport_->flush();
  link_.reset();
  restart_cause_.reset();
  open_ = ready_ = logged_in_ = was_logged_in_ = false;
}

std::optional<ServerConnection::Incoming> ServerConnection::poll(Time now) {
  now_ = now;
  while (const std::optional<TransportEvent> event = transport_->poll()) {
    try {
      if (auto incoming = handle(*event)) return incoming;
    } catch (const DecodeError&) {
      ++stats_->malformed;
    }
  }
  return open_ ? keep_dialing() : std::nullopt;
}

std::optional<ServerConnection::Incoming> ServerConnection::handle(const TransportEvent& event) {
  if (event.link != link_ && !dialer_.owns(event.link)) return std::nullopt;
  if (event.kind == TransportEvent::Kind::closed) {
    if (!event.fault.empty()) return give_up(Reason::untrusted, std::string{event.fault});
    if (event.link == link_) link_.reset();
    return std::nullopt;
  }
  if (dialer_.take(event.link)) return adopt(event.link);
  return event.kind == TransportEvent::Kind::received ? read(event.channel, event.data) : std::nullopt;
}

std::optional<ServerConnection::Incoming> ServerConnection::adopt(LinkId link) {
  drop_link();
  link_ = link;
  std::string fault = credentials_.meet(dialer_.address(), secure_ ? secure_->handshake(link) : std::nullopt);
  if (!fault.empty()) return give_up(Reason::untrusted, std::move(fault));
  joiner_ = {};
  patient_until_ = now_ + longest_first_silence;
  if (was_logged_in_) ++stats_->reconnects;

  login_.password = credentials_.start_login();
  write(msg::Hello{});
  write(login_);
  return login_.password ? std::nullopt : become_ready();
}

std::optional<ServerConnection::Incoming> ServerConnection::become_ready() {
  if (std::exchange(ready_, true)) return std::nullopt;
  return Ready{};
}

std::optional<ServerConnection::Incoming> ServerConnection::read(Channel channel, ByteView data) {
  patient_until_ = now_ + (logged_in_ ? longest_silence : longest_first_silence);
  if (logged_in_) dialer_.stop();
  if (channel == Channel::control) {
    if (!logged_in_ && looks_like_handshake(data)) return give_up(Reason::untrusted, "the server demands encryption");
    return read_control(decode_server_message(data));
  }
  if (!ready_) return std::nullopt;
  if (channel == Channel::live) return data;
  const std::optional<Bytes> whole = joiner_.add(data);
  return whole ? std::optional<Incoming>{decode_bulk_message(*whole)} : std::nullopt;
}

std::optional<ServerConnection::Incoming> ServerConnection::read_control(ServerMessage message) {
  if (auto* goodbye = std::get_if<msg::Goodbye>(&message); goodbye && !goodbye->visit) {
    return give_up(goodbye->reason, std::move(goodbye->text));
  }
  if (auto* restart = std::get_if<msg::Restarting>(&message)) return wait_for_restart(std::move(restart->why));
  if (const auto* challenge = std::get_if<msg::PasswordChallenge>(&message)) {
    write(credentials_.answer(*challenge));
    return credentials_.password_differs() ? std::nullopt : become_ready();
  }
  if (!std::holds_alternative<msg::LoggedIn>(message)) return ready_ ? std::optional<Incoming>{message} : std::nullopt;
  if (credentials_.password_differs()) {
    return give_up(Reason::untrusted, "forged proof: the server let this client in without knowing its password");
  }
  logged_in_ = was_logged_in_ = true;
  patient_until_ = now_ + longest_silence;
  restart_cause_.reset();
  dialer_.stop();
  return become_ready();
}

std::optional<ServerConnection::Incoming> ServerConnection::wait_for_restart(std::string why) {
  drop_link();
  dialer_.pause(now_);
  if (std::exchange(restart_cause_, why)) return std::nullopt;
  return notice::Warning{why + "; waiting for it to come back"};
}

std::optional<ServerConnection::Incoming> ServerConnection::keep_dialing() {
  const bool needs_link = !link_ || now_ >= patient_until_;
  if (!needs_link && !dialer_.is_dialing()) return std::nullopt;
  if (needs_link && credentials_.password_differs()) return give_up(Reason::wrong_password, "wrong password");

  dialer_.update(now_, needs_link);
  if (dialer_.waited() < (was_logged_in_ ? reconnect_timeout_ : connect_timeout_)) return std::nullopt;
  if (restart_cause_) return give_up(Reason::server_stopped, *restart_cause_);
  return was_logged_in_ ? give_up(Reason::link_lost, "the link to " + to_string(dialer_.address()) + " was lost")
                        : give_up(Reason::no_answer, "no answer from " + to_string(dialer_.address()));
}

void ServerConnection::drop_link() {
  // Flushing first acknowledges a goodbye, so that the server need not wait to repeat it.
  transport_->flush();
  if (link_) transport_->drop(*link_);
  link_.reset();
  ready_ = logged_in_ = false;
}

notice::Out ServerConnection::give_up(Reason reason, std::string text) {
  drop_link();
  close();
  return {reason, std::move(text)};
}

void ServerConnection::send(const ClientMessage& message) {
  if (is_ready()) write(message);
}

void ServerConnection::send_live(ByteView packet) {
  if (reliable_live_) {
    send(msg::Live{{packet.begin(), packet.end()}});
  } else if (is_ready()) {
    transport_->send(*link_, Channel::live, packet);
  }
}

}  // namespace netcore::detail
