#include "security/secure_layer.hpp"

#include "security/crypto.hpp"

namespace netcore {

using Kind = TransportEvent::Kind;

SecureLayer::SecureLayer(std::unique_ptr<Transport> inner, Role role, Duration handshake_timeout)
    : inner_(std::move(inner)),
      role_(role),
      handshake_timeout_(handshake_timeout),
      sealed_(max_reliable_size + LinkCipher::max_overhead),
      opened_(max_reliable_size) {
  start_sodium();
}

void SecureLayer::close(LinkId link) {
  sessions_.erase(link);
  inner_->close(link);
}

void SecureLayer::drop(LinkId link) {
  sessions_.erase(link);
  inner_->drop(link);
}

void SecureLayer::update(Time now) {
  now_ = now;
  inner_->update(now);
}

std::optional<TransportEvent> SecureLayer::poll() {
  if (held_) {
    const std::optional<TransportEvent> message = std::exchange(held_, std::nullopt);
    if (sessions_.find(message->link)) return message;
  }
  while (const std::optional<TransportEvent> event = inner_->poll()) {
    if (const std::optional<TransportEvent> news = handle(*event)) return news;
  }
  if (std::exchange(unflushed_, false)) inner_->flush();
  return expire_handshakes();
}

void SecureLayer::send(LinkId link, Channel channel, ByteView message) {
  require_fit(message, size_limit(channel));
  sessions_.prefetch(link);
  Session* session = sessions_.find(link);
  if (session && session->connected) inner_->send(link, channel, seal(*session, channel, message));
}

Traffic SecureLayer::traffic() const {
  Traffic traffic = inner_->traffic();
  traffic.rejected += rejected_;
  return traffic;
}

std::optional<noise::Handshake> SecureLayer::handshake(LinkId link) const {
  const Session* session = sessions_.find(link);
  return session && session->connected ? std::optional{session->handshake} : std::nullopt;
}

void SecureLayer::send_handshake(LinkId link, ByteView message) {
  inner_->send(link, Channel::control, message);
  unflushed_ = true;
}

ByteView SecureLayer::seal(Session& session, Channel channel, ByteView message) {
  return session.cipher.value().seal(channel, message, sealed_);
}

std::optional<TransportEvent> SecureLayer::refuse(LinkId link, std::string fault) {
  ++rejected_;
  inner_->close(link);
  fault_ = std::move(fault);
  std::optional<TransportEvent> closed = forget(link);
  if (closed) closed->fault = fault_;
  return closed;
}

std::optional<TransportEvent> SecureLayer::handle(const TransportEvent& event) {
  if (event.kind == Kind::closed) return forget(event.link) ? std::optional{event} : std::nullopt;
  if (event.kind == Kind::connected) {
    deadlines_.emplace_back(now_ + handshake_timeout_, event.link);
    begin_handshake(event.link, sessions_.add(event.link));
    return std::nullopt;
  }
  sessions_.prefetch(event.link);
  Session* session = sessions_.find(event.link);
  if (!session) return std::nullopt;
  if (session->cipher) return open(event, *session);
  if (event.channel == Channel::control) return continue_handshake(event.link, *session, event.data);
  ++rejected_;
  return std::nullopt;
}

std::optional<TransportEvent> SecureLayer::open(const TransportEvent& event, Session& session) {
  const std::optional<ByteView> plain = session.cipher.value().open(event.channel, event.data, opened_);
  if (!plain) {
    // A false reliable message has taken the place of a true one, which will never be sent again.
    if (event.channel != Channel::live) return refuse(event.link);
    ++rejected_;
    return std::nullopt;
  }
  std::optional message{TransportEvent{.link = event.link, .channel = event.channel, .data = *plain}};
  if (event.channel == Channel::control && std::exchange(session.awaits_confirmation, false)) message.reset();
  if (std::exchange(session.connected, true)) return message;
  held_ = message;
  return TransportEvent{.kind = Kind::connected, .link = event.link};
}

std::optional<TransportEvent> SecureLayer::expire_handshakes() {
  while (!deadlines_.empty() && deadlines_.front().first <= now_) {
    const LinkId link = deadlines_.front().second;
    deadlines_.pop_front();
    const Session* session = sessions_.find(link);
    if (!session || session->connected) continue;
    if (const std::optional<TransportEvent> closed = refuse(link)) return closed;
  }
  return std::nullopt;
}

// A client knows of a link from `connect` on, a server only from `connected`.
std::optional<TransportEvent> SecureLayer::forget(LinkId link) {
  const Session* session = sessions_.find(link);
  const bool known = role_ == Role::client || (session && session->connected);
  sessions_.erase(link);
  if (!known) return std::nullopt;
  return TransportEvent{.kind = Kind::closed, .link = link};
}

}  // namespace netcore
