#include "server/room_mover.hpp"

#include <algorithm>
#include <stdexcept>
#include <tuple>
#include <utility>

#include "netcore/text.hpp"

namespace netcore::detail {
namespace {

using namespace std::chrono_literals;

constexpr int most_moves_at_once = 32;
constexpr Duration longest_offer = 10s;
constexpr Duration longest_copy = 2min;
// A link that was opened ahead and is not used soon counts as silent at the other server.
constexpr Duration longest_gathering = 2s;
// The room stands still meanwhile. One that waits for inputs may also take five seconds to reach its last tick.
constexpr Duration longest_standstill = 2s;
constexpr Duration between_drain_tries = 5s;

}  // namespace

RoomMover::Target& RoomMover::target_at(const std::string& address) {
  if (const auto known = targets_.find(address); known != targets_.end()) return known->second;
  auto link = std::make_unique<ServerLink>(ClientOptions{.address = address,
                                                         .password = options_->fleet_secret,
                                                         .encrypt = options_->encrypt,
                                                         .connect_timeout = 5s,
                                                         .reconnect_timeout = 5s},
                                           *options_, msg::Login{.game = "fleet", .role = msg::Login::Role::fleet});
  return targets_[address] = {address, std::move(link)};
}

bool RoomMover::is_moving(const Room& room) const {
  return std::ranges::any_of(moves_, [&](const Move& move) { return !move.ended && move.room.lock().get() == &room; });
}

// Those who came before the password was changed do not know it.
std::optional<PasswordKey> RoomMover::password_known_in(const Room& room) const {
  if (options_->password.empty()) return std::nullopt;
  const PasswordKey password = password_key(options_->password);
  for (const auto& [link, client] : clients_->all()) {
    if (client->room == &room && !client->member.expired() && client->login.password() != password) return std::nullopt;
  }
  return password;
}

// A spare on the same machine may share this server's config, whose port is not the spare's.
std::string RoomMover::address_for_clients(const Target& target, const std::string& public_address) const {
  if (public_address != options_->public_address) return public_address;
  const std::size_t colon = public_address.rfind(':');
  const bool has_port = colon != std::string::npos && !public_address.ends_with(']');
  return public_address.substr(0, has_port ? colon : std::string::npos) + ':' +
         std::to_string(target.link->connection.address().port);
}

void RoomMover::move(Room& room, const std::string& to) {
  const std::string& name = room.info().name;
  if (options_->fleet_secret.empty()) throw std::invalid_argument{"a server with no fleet secret cannot move rooms"};
  if (is_moving(room) || room.is_paused())
    throw std::invalid_argument{"the room " + in_quotes(name) + " is moving already"};
  moves_.push_back({room.weak_from_this(), name, &target_at(to), random_number()});
}

void RoomMover::move_all(const std::string& to) {
  if (!to.empty() && options_->fleet_secret.empty()) {
    throw std::invalid_argument{"a server with no fleet secret cannot move rooms"};
  }
  if (!to.empty()) target_at(to);
  drain_to_ = to;
  next_drain_ = Time::min();
}

void RoomMover::move_the_rest() {
  next_drain_ = now_ + between_drain_tries;
  for (Room* room : lobbies_->rooms()) {
    if (room->is_open() && !room->is_unused() && !room->is_paused() && !is_moving(*room)) move(*room, drain_to_);
  }
}

void RoomMover::adopt_handovers() {
  for (Room* room : lobbies_->rooms()) {
    const std::optional<Handover>& handover = room->handover();
    if (!handover || is_moving(*room)) continue;
    moves_.push_back({.room = room->weak_from_this(),
                      .name = room->info().name,
                      .target = &target_at(handover->server),
                      .id = handover->id,
                      .stage = Stage::committed,
                      .place = handover->place});
    reporter_->warn("the room waits until " + handover->server + " says whether it has taken it over",
                    room->info().name);
  }
}

void RoomMover::update(Time now) {
  now_ = now;
  if (!drain_to_.empty() && !options_->fleet_secret.empty() && now >= next_drain_) move_the_rest();
  for (auto& [address, target] : targets_) serve(target);
  moves_.remove_if([](const Move& move) { return move.ended; });
  std::erase_if(targets_, [this](const auto& entry) {
    const Target& target = entry.second;
    if (target.address == drain_to_ || std::ranges::count(moves_, &target, &Move::target) > 0) return false;
    target.link->connection.close();
    return !target.link->connection.transport().closing();
  });
}

void RoomMover::serve(Target& target) {
  ServerLink& link = *target.link;
  const bool is_needed = std::ranges::count(moves_, &target, &Move::target) > 0;
  if (is_needed && !link.connection.is_open() && now_ >= target.reopen_at) link.connection.open();
  link.begin_update(now_);
  while (std::optional<ServerLink::Incoming> incoming = link.poll()) {
    if (auto* message = std::get_if<fleet::Message>(&*incoming)) {
      const auto move = std::ranges::find(moves_, message->id, &Move::id);
      const std::shared_ptr<Room> room = move == moves_.end() || move->ended ? nullptr : move->room.lock();
      if (room && room->is_open()) receive(*move, *room, message->body);
    } else if (const auto* out = std::get_if<notice::Out>(&*incoming)) {
      target.reopen_at = now_ + 1s;
      link_changed(target, out->text);
    } else if (std::holds_alternative<ServerLink::Up>(*incoming)) {
      link_changed(target, {});
    }
  }

  for (Move& move : moves_) {
    if (move.target != &target || move.ended) continue;
    const std::shared_ptr<Room> room = move.room.lock();
    room && room->is_open() ? advance(move, *room) : fail(move, "the room has closed");
  }
  if (link.is_up()) offer_next(target);
  link.end_update();
}

// `why` is empty if a new link is up.
void RoomMover::link_changed(Target& target, const std::string& why) {
  target.has_bans = false;
  for (Move& move : moves_) {
    if (move.target != &target || move.ended) continue;
    if (move.stage == Stage::committed) {
      if (why.empty()) target.link->channel.send(move.id, move.commit);
    } else if (!why.empty() || move.stage != Stage::queued) {
      fail(move, why.empty() ? "the link was lost" : why);
    }
  }
}

// One room's history must not hold up another's last tick, so rooms go in batches.
void RoomMover::offer_next(Target& target) {
  const auto is_under_way = [&](const Move& move) {
    return move.target == &target && !move.ended && move.stage != Stage::queued && move.stage != Stage::committed;
  };
  if (std::ranges::any_of(moves_, is_under_way)) return;
  int offered = 0;
  for (Move& move : moves_) {
    if (move.target != &target || move.ended || move.stage != Stage::queued || offered++ >= most_moves_at_once)
      continue;
    const std::shared_ptr<Room> room = move.room.lock();
    if (const std::string obstacle = room->why_it_cannot_move(); !obstacle.empty()) {
      fail(move, obstacle);
      continue;
    }
    const RoomListing listing = room->listing();
    fleet::Offer offer{room->info(), listing.players, listing.spectators};
    offer.password = password_known_in(*room);
    if (!std::exchange(target.has_bans, true))
      std::tie(offer.bans, offer.lifted) = std::pair{bans_->all(), bans_->lifted()};
    target.link->channel.send(move.id, std::move(offer));
    enter(move, Stage::offered);
  }
}

void RoomMover::receive(Move& move, Room& room, fleet::Body& message) {
  if (const auto* accept = std::get_if<fleet::Accept>(&message); accept && move.stage == Stage::offered) {
    move.place = move.target->link->place();
    if (!accept->public_address.empty()) move.place.address = address_for_clients(*move.target, accept->public_address);
    if (move.target->address == drain_to_) lobbies_->overflow = move.place;
    move.stream = std::make_shared<RoomStream>(move.target->link->channel, RoomStream::Options{move.id, true});
    room.listen(move.stream);
    enter(move, Stage::copying);
  } else if (std::holds_alternative<fleet::Ready>(message) && move.stage == Stage::sealing) {
    commit(move, room);
  } else if (std::holds_alternative<fleet::Done>(message) && move.stage == Stage::committed) {
    move.ended = true;
    lobbies_->forward(room, move.place, now_);
  } else if (const auto* failure = std::get_if<fleet::Fail>(&message)) {
    if (move.stage == Stage::committed) room.take_back(std::move(move.commit), random_number(), now_);
    fail(move, printable(shortened(failure->why, 1024)));
  }
}

void RoomMover::advance(Move& move, Room& room) {
  ServerLink& link = *move.target->link;
  const Duration waited = now_ - move.since;
  if (move.stage == Stage::queued || move.stage == Stage::committed) return;
  if (const std::string obstacle = room.why_it_cannot_move(); !obstacle.empty()) return fail(move, obstacle);

  if (move.stage == Stage::offered) {
    if (waited > longest_offer) fail(move, "it did not answer the offer");
  } else if (move.stage == Stage::copying) {
    const auto is_behind = [&](const Move& other) {
      return other.target == move.target && !other.ended &&
             (other.stage == Stage::offered || (other.stage == Stage::copying && !other.stream->has_begun()));
    };
    const bool has_caught_up = link.channel.queued() == 0 && link.connection.backlog() < TransferChannel::window / 2;
    if (has_caught_up && std::ranges::none_of(moves_, is_behind)) {
      room.redirect({.when = msg::Redirect::When::soon, .place = move.place});
      enter(move, Stage::gathering);
    } else if (waited > longest_copy) {
      fail(move, "the link is too slow for the room");
    }
  } else if (move.stage == Stage::gathering) {
    gather(move, room);
  } else if (!move.stream->is_sealed()) {
    move.since = now_;
  } else if (waited > longest_standstill) {
    fail(move, "it did not answer the room's last tick");
  }
}

// Each client opens a link to the new server ahead, which also shows that the address is one that players can reach.
void RoomMover::gather(Move& move, Room& room) {
  const auto clients = std::ssize(room.members().all());
  const auto ready = std::ranges::count_if(room.members().all(), [](const auto& member) { return member->can_move; });
  if (ready < clients && now_ - move.since < longest_gathering) return;
  if (2 * ready < clients) {
    return fail(move, "only " + std::to_string(ready) + " of the room's " + std::to_string(clients) +
                          " clients can reach it at " + move.place.address);
  }
  move.stream->seal_soon();
  enter(move, Stage::sealing);
}

void RoomMover::commit(Move& move, Room& room) {
  move.stream.reset();
  move.commit = room.hand_over({move.id, to_string(move.target->link->connection.address()), move.place});
  move.target->link->channel.send(move.id, move.commit);
  enter(move, Stage::committed);
}

void RoomMover::fail(Move& move, const std::string& why) {
  move.ended = true;
  move.stream.reset();
  if (move.stage != Stage::queued) move.target->link->channel.send(move.id, fleet::Fail{why});
  if (const std::shared_ptr<Room> room = move.room.lock()) room->resume();
  reporter_->events.post({.kind = ServerEvent::Kind::move_failed,
                          .room = move.name,
                          .text = "the room was not moved to " + move.target->address + ": " + why});
}

void RoomMover::enter(Move& move, Stage stage) const {
  move.stage = stage;
  move.since = now_;
}

void RoomMover::stop() {
  drain_to_.clear();
  for (Move& move : moves_) {
    if (!move.ended && move.stage != Stage::committed) fail(move, "this server is stopping");
  }
  for (auto& [address, target] : targets_) target.link->end_update();
  moves_.clear();
}

}  // namespace netcore::detail
