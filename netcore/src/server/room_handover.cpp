// The part of Room that lets it leave for another server, and arrive from one.
#include <algorithm>
#include <utility>

#include "server/room.hpp"

namespace netcore::detail {
namespace {

// The ticks that a move has delayed wait this long for the players, so that nobody misses their events.
constexpr Duration longest_arrival_wait = std::chrono::milliseconds{150};
// Until then, players who are on their way still count as connected.
constexpr Duration arrival_grace = std::chrono::seconds{3};

}  // namespace

std::string Room::why_it_cannot_move() const {
  if (finished_at_) return "its match has finished";
  if (!simulation_->has_base()) return "its players do not agree on a world";
  if (config_.lock && !password_key()) return "its lock is from release 1.0, and needs one more join with the password";
  return {};
}

RoomState Room::state() const {
  RoomState state{.run = run_,
                  .options = options(),
                  .lock = password_key(),
                  .has_creator = config_.has_creator,
                  .host_named_modes = config_.host_named_modes,
                  .muted = config_.muted,
                  .last_player = simulation_->core().last_player,
                  .outbox = outbox_.save()};
  for (const auto& seat : seats_.all()) {
    const Player* player = simulation_->core().roster.find(seat->player());
    if (!player) continue;
    state.seats.push_back({*player, keys_.token_secret(seat->player(), seat->salt()), seat->join_secret,
                           seat->join_attempt, seat->address, seat->is_leaving(), simulation_->held_input(player->id),
                           simulation_->ledger(player->id)});
  }
  return state;
}

void Room::tell_listeners() {
  std::erase_if(listeners_, [](const auto& listener) { return listener.expired(); });
  for (const auto& listener : listeners_) listener.lock()->after_tick(*this, frame_);
}

void Room::redirect(const msg::Redirect& redirect) {
  for (const auto& member : members_.all()) {
    member->can_move = false;
    member->connection().send(redirect);
  }
}

void Room::set_standby(std::optional<ServerPlace> place) {
  standby_ = std::move(place);
  redirect({.place = standby_});
}

void Room::send_away(const msg::Redirect& redirect) {
  for (const auto& member : members_.all()) {
    member->connection().end_with(redirect);
    for (Seat* seat : member->seats()) seat->vacate({});
  }
  members_.clear();
}

fleet::Commit Room::take_pending() { return {std::exchange(server_commands_, {}), std::exchange(new_messages_, {})}; }

void Room::take(fleet::Commit pending) {
  server_commands_.insert(server_commands_.begin(), pending.commands.begin(), pending.commands.end());
  if (simulation_->world())
    new_messages_.insert(new_messages_.begin(), pending.messages.begin(), pending.messages.end());
}

// The journal has it before anyone else, so that no restart can go on with a room that is another server's.
fleet::Commit Room::hand_over(Handover handover) {
  config_.handover = std::move(handover);
  store_config();
  send_away(config_.handover->redirect());
  return take_pending();
}

void Room::take_back(fleet::Commit pending, std::uint64_t run, Time now) {
  config_.handover.reset();
  store_config();
  run_ = run;
  take(std::move(pending));
  await_players(now, std::nullopt);
}

void Room::await_players(Time now, std::optional<Time> last_tick_at) {
  for (const auto& seat : seats_.all()) seat->expect(now);
  expects_until_ = now + arrival_grace;
  occupied_at_ = now;
  if (!last_tick_at) return;
  scheduler_.go_on_from(*last_tick_at);
  holds_until_ = now + longest_arrival_wait;
}

bool Room::holds_for_players(Time now) {
  const auto is_expected = [](const auto& seat) { return seat->is_expected(); };
  if (holds_until_ && (now >= *holds_until_ || std::ranges::none_of(seats_.all(), is_expected))) holds_until_.reset();
  if (expects_until_ && now >= *expects_until_) {
    expects_until_.reset();
    for (const auto& seat : seats_.all()) seat->stop_expecting();
  }
  return holds_until_.has_value();
}

}  // namespace netcore::detail
