#include "client/session.hpp"

#include <algorithm>
#include <utility>

#include "transport/enet_transport.hpp"
#include "transport/secure_transport.hpp"

namespace netcore::detail {
namespace {

using namespace std::chrono_literals;

constexpr Duration patience = 1s;
// A new link on a bad network needs longer, or each would be replaced before its first answer came.
constexpr Duration first_patience = 3s;
constexpr Duration dial_interval = 500ms;
constexpr std::size_t most_attempts = 7;

}  // namespace

Session::Session(ClientContext& context, std::unique_ptr<Transport> transport)
    : context_{&context}, server_{resolve(context.options.address)} {
  const ClientOptions& options = context.options;
  if (!transport) transport = open_enet({});
  transport_ = options.encrypt ? secure_client(std::move(transport), options.server_key) : std::move(transport);
}

void Session::open() {
  close();
  open_ = true;
}

void Session::close() {
  stop_dialing();
  if (link_) transport_->close(*link_);
  transport_->flush();
  link_.reset();
  open_ = logged_in_ = was_logged_in_ = false;
}

std::optional<Session::Incoming> Session::poll() {
  while (const std::optional<TransportEvent> event = transport_->poll()) {
    try {
      if (auto incoming = handle(*event)) return incoming;
    } catch (const DecodeError&) {
      ++context_->stats.malformed;
    }
  }
  return open_ ? keep_dialing() : std::nullopt;
}

std::optional<Session::Incoming> Session::handle(const TransportEvent& event) {
  const auto attempt = std::ranges::find(attempts_, event.link);
  if (event.link != link_ && attempt == attempts_.end()) return std::nullopt;

  if (event.kind == TransportEvent::Kind::closed) {
    if (!event.fault.empty()) return give_up(Reason::untrusted, std::string{event.fault});
    if (event.link == link_) link_.reset();
    return std::nullopt;
  }
  if (event.link == link_)
    return event.kind == TransportEvent::Kind::received ? read(event.channel, event.data) : std::nullopt;
  attempts_.erase(attempt);
  adopt(event.link);
  return Opened{};
}

void Session::adopt(LinkId link) {
  for (const LinkId other : std::exchange(attempts_, {})) transport_->drop(other);
  if (link_) transport_->drop(*link_);
  link_ = link;
  logged_in_ = false;
  joiner_ = {};
  patient_until_ = context_->now + first_patience;
  if (was_logged_in_) ++context_->stats.reconnects;

  const GameId game = context_->rules->id();
  send(msg::Hello{});
  send(msg::Login{context_->options.password, std::string{game.name}, game.version, context_->rules->assets_hash()});
}

std::optional<Session::Incoming> Session::read(Channel channel, ByteView data) {
  patient_until_ = context_->now + patience;
  if (logged_in_) stop_dialing();
  if (channel == Channel::live) return data;
  if (channel == Channel::history) {
    const std::optional<Bytes> whole = joiner_.add(data);
    return whole ? std::optional<Incoming>{decode_bulk_message(*whole)} : std::nullopt;
  }

  if (!logged_in_ && looks_like_handshake(data)) return give_up(Reason::untrusted, "the server demands encryption");
  ServerMessage message = decode_server_message(data);
  if (auto* goodbye = std::get_if<msg::Goodbye>(&message); goodbye && !goodbye->visit) {
    return give_up(goodbye->reason, std::move(goodbye->text));
  }
  if (!std::holds_alternative<msg::LoggedIn>(message)) return message;
  logged_in_ = was_logged_in_ = true;
  stop_dialing();
  return std::nullopt;
}

std::optional<Session::Incoming> Session::keep_dialing() {
  const Time now = context_->now;
  const bool needs_link = !link_ || now >= patient_until_;
  if (needs_link && !dialing_since_) dialing_since_ = next_dial_ = now;
  if (!dialing_since_) return std::nullopt;

  const ClientOptions& options = context_->options;
  if (now - *dialing_since_ >= (was_logged_in_ ? options.reconnect_timeout : options.connect_timeout)) {
    return was_logged_in_ ? give_up(Reason::link_lost, "the link to " + to_string(server_) + " was lost")
                          : give_up(Reason::no_answer, "no answer from " + to_string(server_));
  }
  if (needs_link && now >= next_dial_) {
    if (attempts_.size() == most_attempts) {
      transport_->drop(attempts_.front());
      attempts_.pop_front();
    }
    attempts_.push_back(transport_->connect(server_));
    next_dial_ = now + dial_interval;
  }
  return std::nullopt;
}

void Session::stop_dialing() {
  for (; !attempts_.empty(); attempts_.pop_front()) transport_->drop(attempts_.front());
  dialing_since_.reset();
}

notice::Out Session::give_up(Reason reason, std::string text) {
  // Flushing first acknowledges the goodbye, so that the server need not wait to repeat it.
  transport_->flush();
  if (link_) transport_->drop(*link_);
  link_.reset();
  close();
  return {reason, std::move(text)};
}

void Session::send(const ClientMessage& message) {
  if (link_) transport_->send(*link_, Channel::control, encode(message));
}

void Session::send_live(ByteView packet) {
  if (context_->options.tuning.reliable_live) {
    send(msg::Live{{packet.begin(), packet.end()}});
  } else if (link_) {
    transport_->send(*link_, Channel::live, packet);
  }
}

}  // namespace netcore::detail
