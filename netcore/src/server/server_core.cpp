#include "server/server_core.hpp"

#include <algorithm>
#include <stdexcept>

#include "platform/sleep.hpp"
#include "server/setup.hpp"
#include "transport/discovery_reply.hpp"

namespace netcore::detail {
namespace {

using namespace std::chrono_literals;

constexpr Duration sweep_interval = 100ms;
// With this many clients a datagram is always about to arrive, and waking for each would cost more than the game.
constexpr std::size_t busy_connections = 64;
constexpr Duration busy_nap = 10ms;

}  // namespace

ServerCore::ServerCore(ServerOptions options, std::unique_ptr<Transport> transport) {
  context_.options = std::move(options);
  set_up(context_, std::move(transport), [this](ByteView query) { return answer_query(query); });
  random_bytes(std::as_writable_bytes(std::span{&instance_, 1}));
}

ServerCore::~ServerCore() { lobbies_.close_all({Reason::server_stopped, {}}); }

void ServerCore::update(Time now) {
  context_.now = now;
  Transport& transport = *context_.transport;
  transport.update(now);
  while (const std::optional<TransportEvent> event = transport.poll()) {
    handle(*event);
    bury_ended();
  }

  // Bases go out before the next tick's packets, which build on them.
  pump();
  lobbies_.update();
  pump();
  if (now >= next_sweep_) enforce_deadlines();
  bury_ended();
  transport.flush();
}

void ServerCore::wait(Duration limit) {
  Time until = lobbies_.next_update();
  if (!connections_.empty() || stopping_) until = std::min(until, next_sweep_);
  const Duration left = std::clamp(until - std::min(until, netcore::now()), Duration{}, limit);
  if (connections_.size() >= busy_connections && context_.pumping.empty()) {
    platform::sleep_for(std::min(left, busy_nap));
  } else {
    context_.transport->wait(left);
  }
}

Connection* ServerCore::find(LinkId link) {
  Connection* connection = connections_.find(link);
  return connection && !connection->has_ended() ? connection : nullptr;
}

void ServerCore::handle(const TransportEvent& event) {
  if (event.kind == TransportEvent::Kind::connected) {
    Connection& connection = connections_.add(event.link, context_, event.link);
    if (stopping_) connection.end(*stopping_);
    return;
  }
  Connection* connection = find(event.link);
  if (!connection) return;
  if (event.kind == TransportEvent::Kind::closed) return connection->drop();

  try {
    receive(*connection, event.channel, event.data);
  } catch (const DecodeError&) {
    ++context_.stats.malformed;
  } catch (const Refusal& refusal) {
    connection->end(refusal);
  }
}

void ServerCore::pump() {
  pumped_.swap(context_.pumping);
  for (const LinkId link : pumped_) {
    Connection* connection = find(link);
    if (connection && connection->member) {
      connection->member->room().guard([connection] { connection->pump(); });
    } else if (connection) {
      connection->pump();
    }
  }
  pumped_.clear();
}

void ServerCore::enforce_deadlines() {
  const Limits& limits = context_.limits();
  // Time in which the server itself stood still is not its clients' silence.
  const bool overslept = context_.now - next_sweep_ > limits.silence_timeout / 2;
  next_sweep_ = context_.now + sweep_interval;

  for (const auto& [link, owned] : connections_) {
    Connection& connection = *owned;
    if (overslept) connection.heard_at = context_.now;
    if (connection.member) connection.in_room_at = context_.now;
    if (context_.now - connection.heard_at > limits.silence_timeout) {
      connection.drop();
    } else if (context_.now - connection.in_room_at > limits.idle_timeout) {
      connection.end({Reason::over_limit, "this client stayed too long in no room"});
    } else if (context_.transport->backlog(link) > limits.send_queue) {
      connection.end({Reason::over_limit, "this client left too much data unacknowledged"});
    } else if (connection.review && context_.now > connection.review->deadline) {
      connection.turn_away(connection.review->join.visit,
                           {Reason::refused, "the server could not check the ticket in time"});
      connection.review.reset();
    }
  }
  if (!context_.journals) return;
  for (std::string& text : context_.journals->take_warnings()) context_.events.post({.text = std::move(text)});
}

void ServerCore::bury_ended() {
  for (const LinkId link : context_.ended) {
    if (Member* member = connections_.find(link)->member) member->room().remove(*member, false);
    connections_.erase(link);
  }
  context_.ended.clear();
}

void ServerCore::stop(const std::string& why) {
  if (stopping_) return;
  stopping_ = Refusal{Reason::server_stopped, why};
  lobbies_.close_all(*stopping_);
  for (const auto& [link, connection] : connections_) connection->end(*stopping_);
  bury_ended();
  context_.transport->flush();
}

Connection* ServerCore::awaiting(JoinRequest request) {
  Connection* connection = find(request.link);
  return connection && connection->review && connection->reviews_asked == request.number ? connection : nullptr;
}

PlayerId ServerCore::admit(JoinRequest request, const std::type_info* profile_type, const Admission::Verdict& verdict) {
  Connection* connection = awaiting(request);
  if (!connection) return {};
  const auto& rules = lobbies_.locate(connection->review->join.options.room).lobby->rules;
  if (rules && profile_type && *profile_type != rules->profile_type()) {
    throw std::invalid_argument{"admit was given something other than the Profile of " + std::string{rules->id().name}};
  }
  const msg::Join join = std::exchange(connection->review, std::nullopt)->join;
  admission_.join(*connection, join, &verdict);
  const Member* member = connection->member;
  return member && !member->seats().empty() ? member->seats().front()->player() : PlayerId{};
}

void ServerCore::refuse(JoinRequest request, std::string why) {
  Connection* connection = awaiting(request);
  if (!connection) return;
  connection->turn_away(connection->review->join.visit, {Reason::refused, std::move(why)});
  connection->review.reset();
}

ServerStats ServerCore::stats() const {
  ServerStats stats = context_.stats;
  stats.connections = static_cast<int>(connections_.size());
  stats.traffic = context_.transport->traffic();
  for (const Room* room : lobbies_.rooms()) {
    if (room->is_open()) room->add_to(stats);
  }
  return stats;
}

Bytes ServerCore::answer_query(ByteView query) const {
  if (stopping_) return {};
  const auto in_a_room = [](const auto& entry) { return entry.second->member != nullptr; };
  return answer_discovery(query, {.name = context_.options.name,
                                  .game = std::string{lobbies_.first_game()},
                                  .players = static_cast<std::uint32_t>(std::ranges::count_if(connections_, in_a_room)),
                                  .max_players = static_cast<std::uint32_t>(context_.limits().players),
                                  .instance = instance_});
}

}  // namespace netcore::detail
