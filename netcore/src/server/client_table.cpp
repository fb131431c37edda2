#include "server/client_table.hpp"

namespace netcore::detail {

RemoteClient& ClientTable::add(LinkId link, ByteView handshake_hash, Time now) {
  return clients_.add(link, RemoteClient{.connection = {*transport_, link, *limits_, pending_, *reporter_, now},
                                         .login = Login{handshake_hash},
                                         .limiter = RequestLimiter{*limits_},
                                         .heard_at = now,
                                         .in_room_at = now});
}

RemoteClient* ClientTable::find(LinkId link) const {
  RemoteClient* client = clients_.find(link);
  return client && !client->connection.has_ended() ? client : nullptr;
}

std::uint32_t ClientTable::people_in(const Room* room, Time now) const {
  std::uint32_t people = 0;
  for (const auto& [link, client] : clients_) {
    const bool is_in_it = !client->member.expired() && (!room || client->room == room);
    const bool is_person = client->login.game().role == msg::Login::Role::person;
    if (is_in_it && is_person && now - client->heard_at < std::chrono::seconds{1}) ++people;
  }
  return people;
}

void ClientTable::pump_bulk(Time now) {
  pumped_.swap(pending_.pumping);
  for (const LinkId link : pumped_) {
    RemoteClient* client = find(link);
    if (!client) continue;
    if (const std::shared_ptr<Member> member = client->member.lock()) {
      client->room->guard([&] { client->connection.pump(now, [&] { return member->next_bulk(); }); });
    } else {
      client->connection.pump(now, [] { return std::optional<BulkMessage>{}; });
    }
  }
  pumped_.clear();
}

void ClientTable::enforce_deadlines(Time now, bool overslept) {
  for (const auto& [link, client] : clients_) {
    Connection& connection = client->connection;
    if (overslept) client->heard_at = now;
    if (!client->member.expired() || client->is_server) client->in_room_at = now;
    if (now - client->heard_at > limits_->silence_timeout) {
      connection.drop();
    } else if (now - client->in_room_at > limits_->idle_timeout) {
      connection.end({Reason::over_limit, "this client stayed too long in no room"});
    } else if (connection.is_clogged()) {
      connection.end({Reason::over_limit, "this client left too much data unacknowledged"});
    } else if (client->review && now > client->review->deadline) {
      connection.turn_away(client->review->join.visit,
                           {Reason::refused, "the server could not check the ticket in time"});
      client->review.reset();
    }
  }
}

void ClientTable::remove_ended(Time now) {
  for (const LinkId link : pending_.ended) {
    RemoteClient& client = *clients_.find(link);
    // The server's proof tells a client whether its guess was right, so one that leaves then has still made a guess.
    if (client.login.awaits_proof())
      client.connection.report({Reason::wrong_password, "the " + client.login.name_of_secret() + " was never proved"});
    if (const std::shared_ptr<Member> member = client.member.lock()) client.room->drop(*member, now);
    clients_.erase(link);
  }
  pending_.ended.clear();
}

}  // namespace netcore::detail
