#include "server/connection.hpp"

#include <utility>

#include "netcore/text.hpp"

namespace netcore::detail {
namespace {

// ENet's own window. More would only queue.
constexpr std::size_t bulk_in_flight = 64 << 10;

std::string fitted(const std::string& reason) { return std::string{shortened(reason, 1024)}; }

bool is_refusal(Reason reason) {
  return reason != Reason::finished && reason != Reason::server_stopped && reason != Reason::replaced &&
         reason != Reason::kicked && reason != Reason::left && reason != Reason::room_failed;
}

}  // namespace

void Connection::send(const ServerMessage& message) { transport_->send(link_, Channel::control, encode(message)); }

void Connection::send_live(ByteView packet) {
  budget_.spend_live(packet.size());
  if (!reliable_live_) return transport_->send(link_, Channel::live, packet);
  // A TCP socket whose buffer is full would take no more either. A later packet makes up for this one.
  if (transport_->backlog(link_) < send_queue_ / 2) send(msg::Live{{packet.begin(), packet.end()}});
}

void Connection::send_live_apart(ByteView packet) {
  live_apart_.emplace_back(packet.begin(), packet.end());
  enlist();
}

void Connection::send_bulk(BulkMessage message) {
  std::erase_if(bulk_, [&](const BulkMessage& older) { return older.index() == message.index(); });
  bulk_.push_back(std::move(message));
  ask_to_pump();
}

void Connection::ask_to_pump() {
  may_have_bulk_ = true;
  enlist();
}

void Connection::enlist() {
  if (!std::exchange(pumping_, true)) pending_->pumping.push_back(link_);
}

void Connection::pump(Time now, const BulkSource& feeds) {
  pumping_ = false;
  for (const Bytes& packet : std::exchange(live_apart_, {})) send_live(packet);
  if (!std::exchange(may_have_bulk_, false)) return;
  const std::size_t window = std::min(bulk_in_flight, send_queue_ / 2);
  while (!ended_) {
    if (transport_->backlog(link_) >= window || !budget_.allows_bulk(now)) return ask_to_pump();
    if (cutter_.idle()) {
      const std::optional<BulkMessage> message = next_bulk(feeds);
      if (!message) return;
      cutter_.start(encode(*message));
    }
    const Bytes piece = cutter_.next_piece();
    budget_.spend_bulk(piece.size());
    transport_->send(link_, Channel::history, piece);
  }
}

std::optional<BulkMessage> Connection::next_bulk(const BulkSource& feeds) {
  if (bulk_.empty()) return feeds();
  std::optional<BulkMessage> message{std::move(bulk_.front())};
  bulk_.erase(bulk_.begin());
  return message;
}

void Connection::turn_away(Visit visit, const Refusal& refusal) {
  report(refusal);
  send(msg::Goodbye{refusal.reason, fitted(refusal.text), visit});
}

void Connection::end(const Refusal& refusal) {
  if (!ended_) report(refusal);
  end_with(msg::Goodbye{refusal.reason, fitted(refusal.text)});
}

void Connection::end_for_restart(const std::string& why) { end_with(msg::Restarting{fitted(why)}); }

void Connection::end_with(const ServerMessage& last) {
  if (std::exchange(ended_, true)) return;
  send(last);
  transport_->close(link_);
  pending_->ended.push_back(link_);
}

void Connection::drop() {
  if (std::exchange(ended_, true)) return;
  transport_->drop(link_);
  pending_->ended.push_back(link_);
}

void Connection::report(const Refusal& refusal) {
  if (!is_refusal(refusal.reason)) return;
  ++reporter_->stats.refusals[refusal.reason];
  reporter_->events.post({.kind = ServerEvent::Kind::refused, .text = refusal.text, .address = address()});
}

}  // namespace netcore::detail
