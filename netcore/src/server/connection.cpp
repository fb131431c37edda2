#include "server/connection.hpp"

#include <utility>

#include "netcore/text.hpp"
#include "server/member.hpp"

namespace netcore::detail {
namespace {

using namespace std::chrono_literals;

// ENet's own window. More would only queue.
constexpr std::size_t bulk_in_flight = 64 << 10;
constexpr Duration burst = 4s;
constexpr std::size_t longest_reason = 1024;

bool is_refusal(Reason reason) {
  return reason != Reason::finished && reason != Reason::server_stopped && reason != Reason::replaced &&
         reason != Reason::kicked && reason != Reason::room_failed;
}

}  // namespace

void Connection::spend(Allowance allowance) {
  const Limits& limits = context_->limits();
  const auto [per_second, what] = allowance == Allowance::packets ? std::pair{limits.packets_per_second, "packets"}
                                  : allowance == Allowance::commands
                                      ? std::pair{limits.commands_per_second, "commands"}
                                      : std::pair{limits.requests_per_second, "requests"};
  if (allowances_.at(static_cast<std::size_t>(allowance)).allow(context_->now, Duration{1s} / per_second, burst))
    return;
  throw Refusal{Reason::over_limit,
                "this client sent more than " + std::to_string(per_second) + " " + what + " a second"};
}

bool Connection::may_have_history() {
  const int per_minute = context_->limits().history_per_minute;
  return per_minute > 0 && history_.allow(context_->now, Duration{1min} / per_minute, 1min);
}

void Connection::send(const ServerMessage& message) {
  context_->transport->send(link_, Channel::control, encode(message));
}

void Connection::send_live(ByteView packet) {
  Transport& transport = *context_->transport;
  if (!reliable_live) return transport.send(link_, Channel::live, packet);
  // As with a TCP socket whose buffer is full. A later packet makes up for it.
  if (transport.backlog(link_) < context_->limits().send_queue / 2) send(msg::Live{{packet.begin(), packet.end()}});
}

void Connection::send_bulk(BulkMessage message) {
  std::erase_if(bulk_, [&](const BulkMessage& older) { return older.index() == message.index(); });
  bulk_.push_back(std::move(message));
  ask_to_pump();
}

void Connection::ask_to_pump() {
  if (!std::exchange(pumping_, true)) context_->pumping.push_back(link_);
}

void Connection::pump() {
  pumping_ = false;
  Transport& transport = *context_->transport;
  const std::size_t window = std::min(bulk_in_flight, context_->limits().send_queue / 2);
  while (!ended_) {
    if (transport.backlog(link_) >= window) return ask_to_pump();
    if (cutter_.idle()) {
      const std::optional<BulkMessage> message = next_bulk();
      if (!message) return;
      cutter_.start(encode(*message));
    }
    transport.send(link_, Channel::history, cutter_.next_piece());
  }
}

// The feeds make their bulk data only when it can leave, so asking again and again queues nothing.
std::optional<BulkMessage> Connection::next_bulk() {
  if (bulk_.empty()) return member ? member->next_bulk() : std::nullopt;
  std::optional<BulkMessage> message{std::move(bulk_.front())};
  bulk_.erase(bulk_.begin());
  return message;
}

void Connection::turn_away(Visit visit, const Refusal& refusal) {
  count(refusal);
  send(msg::Goodbye{refusal.reason, std::string{shortened(refusal.text, longest_reason)}, visit});
}

void Connection::end(const Refusal& refusal) {
  if (std::exchange(ended_, true)) return;
  count(refusal);
  send(msg::Goodbye{refusal.reason, std::string{shortened(refusal.text, longest_reason)}});
  context_->transport->close(link_);
  context_->ended.push_back(link_);
}

void Connection::drop() {
  if (std::exchange(ended_, true)) return;
  context_->transport->drop(link_);
  context_->ended.push_back(link_);
}

void Connection::count(const Refusal& refusal) {
  if (!is_refusal(refusal.reason)) return;
  ++context_->stats.refusals[refusal.reason];
  context_->events.post({.kind = ServerEvent::Kind::refused, .text = refusal.text, .address = address()});
}

}  // namespace netcore::detail
