#include "client/event_filter.hpp"

#include <algorithm>

#include "client/predicted_entities.hpp"
#include "world/copy_into.hpp"

namespace netcore::detail {
namespace {

bool is_in_team(const Simulation& world, const LocalSeats& seats, std::uint32_t team) {
  std::vector<EntityId> parts;
  world.list_parts(parts);
  return team != 0 && std::ranges::any_of(parts, [&](EntityId id) {
           const Presence presence = world.presence(id);
           return presence.team == team && seats.is_mine(presence.owner);
         });
}

bool is_meant_for(const Simulation& world, const LocalSeats& seats, const Presence& event) {
  switch (event.audience) {
    case Audience::nobody: return false;
    case Audience::owner: return seats.is_mine(event.owner);
    case Audience::team: return seats.is_mine(event.owner) || is_in_team(world, seats, event.team);
    default: return true;
  }
}

}  // namespace

void note_confirmed_events(const Simulation& world, const LocalSeats& seats, EventLedger& ledger) {
  ledger.begin_pass();
  for (const EmittedEvent& event : world.core().events) {
    if (is_meant_for(world, seats, event.presence)) ledger.note(world.tick(), event.payload, Certainty::confirmed);
  }
}

void EventFilter::note_predicted(const Simulation& before, const FrameData& frame, const Simulation& world,
                                 bool draws_all_ahead, EventLedger& ledger) {
  ledger.begin_pass();
  has_stepped_alone_ = false;
  for (const EmittedEvent& event : world.core().events) {
    if (event.when_confirmed || !is_meant_for(world, *seats_, event.presence)) continue;
    if (draws_all_ahead || is_drawn_ahead(event, before, frame, world)) {
      ledger.note(world.tick(), event.payload, Certainty::predicted);
    }
  }
}

bool EventFilter::is_drawn_ahead(const EmittedEvent& event, const Simulation& before, const FrameData& frame,
                                 const Simulation& world) {
  if (event.source) return is_predicted(world.has_part(*event.source) ? world : before, *seats_, *event.source);
  if (event.presence.owner.value_or(PlayerId{})) return seats_->is_mine(event.presence.owner);
  // The state feed knows no input but this client's, so no other can have caused it.
  if (feed_ == Feed::state || world.core().roster.players().size() <= seats_->players().size()) return true;

  // The rules have not said whose it is. It is another player's if it does not happen with their hands off.
  if (!std::exchange(has_stepped_alone_, true)) step_alone(before, frame);
  std::vector<EmittedEvent>& left = alone_->core().events;
  const auto same = std::ranges::find(left, event.payload, &EmittedEvent::payload);
  if (same == left.end()) return false;
  left.erase(same);
  return true;
}

void EventFilter::step_alone(const Simulation& before, const FrameData& frame) {
  frame_ = frame;
  for (const Player& player : before.core().roster.players()) {
    if (!seats_->is_mine(player.id)) frame_.silences.push_back(player.id);
  }
  copy_into(alone_, before);
  alone_->step(frame_, Certainty::predicted);
}

}  // namespace netcore::detail
