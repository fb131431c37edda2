#include "connection/server_connection.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "netcore/rendezvous.hpp"
#include "netcore/text.hpp"
#include "security/secure_transport.hpp"
#include "transport/enet_transport.hpp"
#include "transport/link_rules.hpp"

namespace netcore::detail {
namespace {

constexpr Duration longest_silence = std::chrono::seconds{1};
// A new link on a bad network needs longer, or each would be replaced before its first answer came.
constexpr Duration longest_first_silence = std::chrono::seconds{3};

Invite invite_in(const ClientOptions& options) {
  Invite invite = options.code.empty() ? parse_invite(options.address) : Invite{};
  if (invite.key && options.server_key && invite.key != options.server_key) {
    throw std::invalid_argument{"the invite's key is not the pinned server key"};
  }
  if (!invite.key) invite.key = options.server_key;
  if (invite.key && !options.encrypt) throw std::invalid_argument{"a pinned server key needs encryption"};
  return invite;
}

std::shared_ptr<GuestSocket> guest_socket_for(const ClientOptions& options, const msg::Login& login) {
  const bool takes_any = means_any_game(options.code);
  const auto code = options.code.empty() || takes_any ? std::nullopt : std::optional{read_join_code(options.code)};
  if (!options.code.empty() && (options.rendezvous.empty() || !options.encrypt)) {
    throw std::invalid_argument{"a join code needs a rendezvous server, and encryption"};
  }
  if (options.rendezvous.empty()) return nullptr;
  auto guest =
      std::make_shared<GuestSocket>(options.socket ? options.socket : open_udp(any_address), options.rendezvous);
  guest->look_for(code, takes_any ? login.game : "");
  return guest;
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
      pin_{invite.key},
      guest_{guest_socket_for(options, login_)},
      transport_{secured(std::move(transport), options, invite)},
      book_{options.code.empty() ? resolve_all(invite.address) : std::vector<Address>{}, guest_},
      credentials_{options.password, pin_ || (!options.code.empty() && !means_any_game(options.code))},
      reliable_live_{options.tuning.reliable_live} {}

std::unique_ptr<Transport> ServerConnection::secured(std::unique_ptr<Transport> transport, const ClientOptions& options,
                                                     const Invite& invite) {
  const std::shared_ptr<DatagramSocket> socket = guest_ ? guest_ : options.socket;
  if (transport && socket) throw std::invalid_argument{"a transport of your own takes no socket or rendezvous server"};
  if (!transport) transport = socket ? open_enet({.sockets = {socket}}) : open_enet({});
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
  drop_spare();
  sent_on_at_.reset();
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
  if (spare_ && event.link == spare_->link) handle_spare(event);
  if (event.link != link_ && !dialer_.owns(event.link)) return std::nullopt;
  if (event.kind == TransportEvent::Kind::closed) {
    // At one of several addresses, a stranger is no reason to give the others up.
    const bool has_choice = book_.has_others() || (guest_ && guest_->host());
    if (!event.fault.empty() && !has_choice) return give_up(Reason::untrusted, std::string{event.fault});
    if (event.link == link_) link_.reset();
    return std::nullopt;
  }
  if (const std::optional<Address> address = dialer_.take(event.link)) {
    if (was_logged_in_) ++stats_->reconnects;
    return adopt(event.link, *address);
  }
  return event.kind == TransportEvent::Kind::received ? read(event.channel, event.data) : std::nullopt;
}

std::optional<ServerConnection::Incoming> ServerConnection::adopt(LinkId link, const Address& address) {
  const std::optional<noise::Handshake> handshake = secure_ ? secure_->handshake(link) : std::nullopt;
  const std::vector<PublicKey> vouched = book_.vouched_keys();
  std::string fault =
      credentials_.meet(address, handshake, handshake && std::ranges::count(vouched, handshake->server_key) > 0);
  if (!fault.empty() && book_.has_others()) {
    transport_->drop(link);
    return std::nullopt;
  }
  drop_link();
  link_ = link;
  if (!fault.empty()) return give_up(Reason::untrusted, std::move(fault));
  book_.note_answer(address, credentials_.server_key());
  stats_->tunnelled = book_.is_tunnelled();
  joiner_ = {};
  patient_until_ = now_ + longest_first_silence;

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
  if (const auto* redirect = std::get_if<msg::Redirect>(&message); redirect && logged_in_) return follow(*redirect);
  if (const auto* news = std::get_if<msg::Announcement>(&message); news && logged_in_) {
    return notice::Warning{printable(news->text)};
  }
  if (const auto* challenge = std::get_if<msg::PasswordChallenge>(&message)) {
    write(credentials_.answer(*challenge));
    return credentials_.password_differs() ? std::nullopt : become_ready();
  }
  if (!std::holds_alternative<msg::LoggedIn>(message)) return ready_ ? std::optional<Incoming>{message} : std::nullopt;
  const bool needs_proof = login_.role == msg::Login::Role::fleet;
  if (credentials_.password_differs() || (needs_proof && !credentials_.has_proved_password())) {
    return give_up(Reason::untrusted, "forged proof: the server let this client in without knowing its password");
  }
  logged_in_ = was_logged_in_ = true;
  patient_until_ = now_ + longest_silence;
  restart_cause_.reset();
  dialer_.stop();
  return become_ready();
}

std::optional<ServerConnection::Incoming> ServerConnection::follow(const msg::Redirect& redirect) {
  using When = msg::Redirect::When;
  if (redirect.when == When::if_silent) book_.set_standby(redirect.place);
  const bool is_news = redirect.when != When::if_silent && redirect.place;
  const std::optional<Address> address = is_news ? book_.add(*redirect.place) : std::nullopt;
  update_pins();
  if (redirect.when == When::soon) {
    drop_spare();
    // A second link to this server would prove nothing of the other.
    if (address && *address != book_.current()) spare_ = {transport_->connect(*address), *address};
  }
  if (redirect.when != When::now) return std::nullopt;

  if (redirect.handover != 0) handover_ = redirect.handover;
  book_.pass_over(now_);
  drop_link();
  if (!sent_on_at_) sent_on_at_ = now_;
  if (now_ - *sent_on_at_ > reconnect_timeout_) return give_up(Reason::link_lost, "no server has the room any more");
  if (!spare_ || !spare_->connected || spare_->address != address) return std::nullopt;
  changing_over_until_ = now_ + longest_silence / 2;
  return adopt(std::exchange(spare_, std::nullopt)->link, *address);
}

void ServerConnection::handle_spare(const TransportEvent& event) {
  if (event.kind == TransportEvent::Kind::closed) spare_.reset();
  if (event.kind != TransportEvent::Kind::connected) return;
  spare_->connected = true;
  send(msg::CanMove{});
}

void ServerConnection::drop_spare() {
  if (spare_) transport_->drop(std::exchange(spare_, std::nullopt)->link);
}

// A client that pins nothing takes the first key that it meets, and Credentials holds it to that.
void ServerConnection::update_pins() {
  if (!secure_ || (!pin_ && !(guest_ && guest_->host()))) return;
  secure_->pins = book_.vouched_keys();
  if (pin_) secure_->pins.insert(secure_->pins.begin(), *pin_);
}

void ServerConnection::settle() {
  book_.settle();
  if (pin_) pin_ = server_key();
  update_pins();
  sent_on_at_.reset();
  handover_ = 0;
}

void ServerConnection::keep_to_last_server() {
  book_ = AddressBook{{book_.current()}, nullptr};
  pin_ = server_key();
  if (secure_) secure_->pins = {*pin_};
  drop_link();
  dialer_.stop();
}

void ServerConnection::describe(ClientOptions& options) const {
  const bool has_code = guest_ && guest_->host();
  options.code = has_code ? to_string(guest_->host()->code()) : "";
  options.address = to_string(book_.current());
  options.server_key = has_code ? std::nullopt : server_key();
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
  if (needs_link && credentials_.password_differs()) {
    const bool is_fleet = login_.role == msg::Login::Role::fleet;
    return give_up(Reason::wrong_password, is_fleet ? "wrong fleet secret" : "wrong password");
  }

  dialer_.update(now_, needs_link);
  if (guest_) update_pins();
  // Later on, an unknown code may only mean that the host is restarting.
  if (guest_ && guest_->refusal() && !was_logged_in_)
    return give_up(guest_->refusal()->reason, guest_->refusal()->text);
  if (dialer_.waited() < (was_logged_in_ ? reconnect_timeout_ : connect_timeout_)) return std::nullopt;
  if (restart_cause_) return give_up(Reason::server_stopped, *restart_cause_);
  if (was_logged_in_) return give_up(Reason::link_lost, "the link to " + to_string(address()) + " was lost");
  return give_up(Reason::no_answer,
                 address().port == 0 && guest_ ? guest_->what_is_silent() : "no answer from " + to_string(address()));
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
