#include "server/room_importer.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "netcore/text.hpp"

namespace netcore::detail {
namespace {

// For the old server to restart, or for one of its clients to come. After that it is told to keep the room.
constexpr Duration longest_sealed_wait = std::chrono::seconds{30};
constexpr std::size_t moves_remembered = 65'536;

}  // namespace

void RoomImporter::receive(RemoteClient& sender, const msg::Transfer& piece, Time now) {
  TransferChannel& channel = channels_[sender.connection.link()];
  std::optional<fleet::Message> message = channel.receive(piece);
  if (!message) return;
  const auto refuse = [&](const std::string& why) {
    const auto* offer = std::get_if<fleet::Offer>(&message->body);
    offer ? report(offer->info.name, sender.connection.address(), why) : give_up(message->id, why);
    channel.send(message->id, fleet::Fail{why});
  };
  try {
    if (auto reply = answer(sender, *message, now)) channel.send(message->id, std::move(*reply));
  } catch (const Refusal& refusal) {
    refuse(refusal.text);
  } catch (const std::exception& error) {
    refuse(error.what());
  }
}

std::optional<fleet::Body> RoomImporter::answer(RemoteClient& sender, fleet::Message& message, Time now) {
  if (auto* offer = std::get_if<fleet::Offer>(&message.body)) return accept(sender, message.id, *offer);
  if (auto* last = std::get_if<fleet::Commit>(&message.body)) return commit(message.id, *last, now);
  if (const auto* failure = std::get_if<fleet::Fail>(&message.body)) {
    give_up(message.id, "its server says: " + printable(shortened(failure->why, 1024)));
    return std::nullopt;
  }
  const auto arrival = arrivals_.find(message.id);
  if (arrival == arrivals_.end()) return std::nullopt;
  arrival->second.copy.apply(message.body);
  if (!arrival->second.copy.is_sealed()) return std::nullopt;
  arrival->second.sealed_at = now;
  return fleet::Ready{};
}

fleet::Accept RoomImporter::accept(RemoteClient& sender, TransferId id, fleet::Offer& offer) {
  const auto is_earlier_try = [&](const auto& entry) { return entry.second.copy.info.id == offer.info.id; };
  if (const auto earlier = std::ranges::find_if(arrivals_, is_earlier_try); earlier != arrivals_.end()) {
    give_up(earlier->first, "it is offered again");
  }
  bans_->add(offer.bans, offer.lifted);

  const Lobbies::Place place = lobbies_->place_for(offer.info);
  if (!options_->password.empty() && offer.password != password_key(options_->password)) {
    throw std::runtime_error{
        "the new server has a password that the room's players do not know: set it after the move"};
  }
  check_space(place, offer);
  place.lobby->arriving[place.room] = offer.seats + offer.spectators;
  arrivals_.emplace(id, Arrival{sender.connection.link(), sender.connection.address(), place,
                                RoomCopy{offer.info, place.lobby->rules, options_->limits.log_memory}});
  return {options_->public_address};
}

void RoomImporter::check_space(const Lobbies::Place& place, const fleet::Offer& offer) const {
  const Limits& limits = options_->limits;
  const Room* namesake = place.lobby->find(place.room);
  if (lobbies_->draining) throw std::runtime_error{"the new server is draining"};
  if (place.lobby->arriving.contains(place.room) || (namesake && !namesake->is_unused())) {
    throw std::runtime_error{"the new server has a room of that name: close that one first"};
  }
  if (const int size = place.lobby->policy.defaults().size; offer.seats > size) {
    throw std::runtime_error{"the new server is full: its rooms have " + std::to_string(size) + " seats"};
  }
  if (lobbies_->occupancy() + offer.seats + offer.spectators > limits.players) {
    throw std::runtime_error{"the new server is full: it takes " + std::to_string(limits.players) + " players"};
  }
  if (!namesake && std::ssize(lobbies_->rooms()) + std::ssize(arrivals_) >= limits.rooms) {
    throw std::runtime_error{"the new server is full: it takes " + std::to_string(limits.rooms) + " rooms"};
  }
}

void RoomImporter::start(TransferId id, Time now) {
  const auto found = arrivals_.find(id);
  if (found == arrivals_.end() || !found->second.copy.is_sealed()) return;
  Arrival& arrival = found->second;
  try {
    Room& room = lobbies_->adopt(arrival.place, std::move(arrival.copy), id, "from " + to_string(arrival.from));
    room.await_players(now, arrival.sealed_at);
    if (started_.size() == moves_remembered) started_.pop_front();
    started_.push_back({id, room.weak_from_this()});
    arrival.place.lobby->arriving.erase(arrival.place.room);
    arrivals_.erase(found);
  } catch (const std::exception& error) {
    give_up(id, error.what());
  }
}

fleet::Done RoomImporter::commit(TransferId id, fleet::Commit& commit, Time now) {
  start(id, now);
  const auto started =
      std::find_if(started_.rbegin(), started_.rend(), [id](const Started& one) { return one.id == id; });
  if (started == started_.rend()) throw std::runtime_error{"the new server no longer has its copy"};
  if (const std::shared_ptr<Room> room = std::exchange(started->awaits_commit, {}).lock(); room && room->is_open()) {
    room->take(std::move(commit));
  }
  return {};
}

void RoomImporter::note_resumed() {
  for (const Room* room : lobbies_->rooms()) {
    if (room->arrived_by() != 0) started_.push_back({room->arrived_by()});
  }
}

void RoomImporter::give_up(TransferId id, const std::string& why) {
  const auto arrival = arrivals_.extract(id);
  if (arrival.empty()) return;
  const Lobbies::Place& place = arrival.mapped().place;
  place.lobby->arriving.erase(place.room);
  report(place.full_name(), arrival.mapped().from, why);
}

void RoomImporter::report(const std::string& room, const Address& from, const std::string& why) {
  reporter_->events.post({.kind = ServerEvent::Kind::move_failed,
                          .room = std::string{shortened(room, 256)},
                          .text = "the room was not taken in: " + why,
                          .address = from});
}

void RoomImporter::update(Time now) {
  std::erase_if(channels_, [this](const auto& entry) { return !clients_->find(entry.first); });
  for (auto& [link, channel] : channels_) channel.pump(clients_->find(link)->connection);

  for (auto next = arrivals_.begin(); next != arrivals_.end();) {
    const auto& [id, arrival] = *next++;
    if (arrival.copy.is_sealed() ? now - arrival.sealed_at > longest_sealed_wait : !channels_.contains(arrival.link)) {
      give_up(id, "the link to its server was lost");
    }
  }
}

}  // namespace netcore::detail
