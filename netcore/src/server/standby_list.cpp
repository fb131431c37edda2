#include "server/standby_list.hpp"

#include <algorithm>
#include <utility>

namespace netcore::detail {
namespace {

// A link that cannot keep up makes way for the next.
constexpr std::size_t most_queued_for_standby = 3 * max_world_size;
constexpr std::ptrdiff_t most_offers_from_a_seat = 4;

}  // namespace

void StandbyList::add(RemoteClient& client, const msg::Standby& offer) {
  const Lobbies::Place place = lobbies_->locate(offer.room, client.login.game().game);
  Room* room = place.lobby->find(place.room);
  if (!room) return lobbies_->send_elsewhere(client.connection, place);
  if (!place.lobby->host_migration) throw Refusal{Reason::refused, "this room's host takes no standby"};
  const Seat* seat = room->seats().claim(offer.token, client.login.handshake_hash());
  if (!seat) throw Refusal{Reason::refused, "a standby needs the token of a seat in the room"};

  const auto is_same_seat = [&](const Entry& entry) {
    return entry.room.lock().get() == room && entry.player == seat->player();
  };
  for (Entry& entry : entries_) {
    if (is_same_seat(entry) || entry.link == client.connection.link()) retire(entry);
  }
  if (std::ranges::count_if(entries_, is_same_seat) >= most_offers_from_a_seat) {
    entries_.erase(std::ranges::find_if(entries_, is_same_seat));
  }

  Address address = client.connection.address();
  address.port = offer.port;
  client.is_server = true;
  entries_.push_back(
      {client.connection.link(), room->weak_from_this(), seat->player(), {to_string(address), offer.key}});
  client.connection.send(msg::Redirect{.place = room->standby()});
}

void StandbyList::retire(Entry& entry) {
  const std::shared_ptr<Room> room = entry.room.lock();
  entry.gone = true;
  entry.stream.reset();
  entry.channel = {};
  if (std::exchange(entry.announced, false) && room && room->is_open()) announce(*room, std::nullopt);
}

void StandbyList::update() {
  entries_.remove_if([this](Entry& entry) {
    const std::shared_ptr<Room> room = entry.room.lock();
    const Seat* seat = room && room->is_open() ? room->seats().find(entry.player) : nullptr;
    RemoteClient* client = entry.gone ? nullptr : clients_->find(entry.link);
    const bool has_seat = seat && !seat->is_leaving();
    if (client && has_seat && entry.channel.queued() < most_queued_for_standby) return false;
    if (client) client->connection.end({Reason::left, "this server needs the standby no more"});
    retire(entry);
    return !has_seat || entry.id == 0;
  });

  for (Entry& entry : entries_) {
    if (entry.gone) continue;
    const std::shared_ptr<Room> room = entry.room.lock();
    const auto has_copy = [&](const Entry& other) { return other.stream && other.room.lock() == room; };
    if (std::ranges::none_of(entries_, has_copy)) begin_copy(entry, *room);
    if (!entry.stream) continue;
    entry.channel.pump(clients_->find(entry.link)->connection, TransferChannel::window / 8);
    if (!entry.announced && entry.stream->has_begun() && entry.channel.queued() == 0) {
      entry.announced = true;
      announce(*room, with_code(entry.place));
    }
  }
}

void StandbyList::begin_copy(Entry& entry, Room& room) {
  entry.id = random_number();
  entry.channel.send(entry.id, fleet::Offer{room.info()});
  const auto join_code = [code = code_] { return code ? code->ownership() : std::nullopt; };
  entry.stream = std::make_shared<RoomStream>(entry.channel, RoomStream::Options{entry.id, false, join_code});
  room.listen(entry.stream);
}

void StandbyList::announce(Room& room, const std::optional<ServerPlace>& place) {
  room.set_standby(place);
  for (const Entry& entry : entries_) {
    RemoteClient* client = entry.gone || entry.stream ? nullptr : clients_->find(entry.link);
    if (client && entry.room.lock().get() == &room) client->connection.send(msg::Redirect{.place = place});
  }
}

ServerPlace StandbyList::with_code(ServerPlace place) const {
  if (code_ && code_->ownership()) place.code = static_cast<std::uint64_t>(code_->certificate().code());
  return place;
}

void StandbyList::settle(RemoteClient& client, const msg::Claim& claim, Time now) {
  const auto entry =
      std::ranges::find_if(entries_, [&](const Entry& one) { return one.id != 0 && one.id == claim.id; });
  const std::shared_ptr<Room> room = entry == entries_.end() ? nullptr : entry->room.lock();
  const bool runs_it = room && room->is_open();
  const bool keeps = runs_it && clients_->people_in(room.get(), now) > claim.people;
  client.connection.send(msg::ClaimAnswer{keeps});
  if (runs_it && !keeps) give_way(*room, with_code(entry->place), now);
}

void StandbyList::settle(const rv::Superseded& rival, Time now) {
  const std::uint32_t people = clients_->people_in(nullptr, now);
  if (people > rival.people) return code_->own(CodeOwnership{code_->ownership()->seed, rival.certificate.term + 1});
  // With guests on both sides, only a claim can decide: this news may be a second old.
  if (people > 1 || rival.people == 0) return;
  const ServerPlace place = with_code({.key = rival.certificate.server_key});
  for (Room* room : std::vector<Room*>{lobbies_->rooms().begin(), lobbies_->rooms().end()}) {
    if (room->is_open() && room->listing().migrates) give_way(*room, place, now);
  }
}

void StandbyList::give_way(Room& room, const ServerPlace& place, Time now) {
  for (Entry& entry : entries_) {
    RemoteClient* client = entry.gone ? nullptr : clients_->find(entry.link);
    if (!client || entry.room.lock().get() != &room) continue;
    entry.channel.pump(client->connection, SIZE_MAX);
    client->connection.end_with(msg::Redirect{msg::Redirect::When::now, place});
  }
  lobbies_->forward(room, place, now);
  if (code_) code_->own(std::nullopt);
}

void StandbyList::hand_over_all(Time now) {
  for (Entry& entry : entries_) {
    const std::shared_ptr<Room> room = entry.room.lock();
    if (!entry.announced || !room || !room->is_open() || !room->why_it_cannot_move().empty()) continue;
    if (!clients_->find(entry.link)) continue;
    room->guard([&] { entry.stream->seal(*room); });
    if (!room->is_open()) continue;
    entry.channel.send(entry.id, room->take_pending());
    give_way(*room, with_code(entry.place), now);
  }
}

}  // namespace netcore::detail
