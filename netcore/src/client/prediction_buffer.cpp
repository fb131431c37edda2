#include "client/prediction_buffer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "world/hit_history.hpp"

namespace netcore::detail {
namespace {

void copy_into(std::unique_ptr<Simulation>& copy, const Simulation& world) {
  if (copy) {
    copy->assign(world);
  } else {
    copy = world.clone();
  }
}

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

void note_events(const Simulation& world, const LocalSeats& seats, Certainty certainty, EventLedger& ledger) {
  ledger.begin_pass();
  for (const EmittedEvent& event : world.core().events) {
    if (certainty == Certainty::predicted && event.when_confirmed) continue;
    if (is_meant_for(world, seats, event.presence)) ledger.note(world.tick(), event.payload, certainty);
  }
}

void PredictionBuffer::confirm(const Simulation& world) {
  measure_correction(world);
  // A base may go back in time.
  while (confirmed_ > 0 && confirmed()->tick() >= world.tick()) --confirmed_;
  truncate(confirmed_);
  Simulation& copy = push_copy(world);
  if (feed_ == Feed::state && confirmed_ > 0) HitHistory::carry_over(*confirmed(), copy);
  ++confirmed_;
}

void PredictionBuffer::measure_correction(const Simulation& truth) {
  if (worlds_.size() == confirmed_ || truth.tick() <= confirmed()->tick()) return;
  const auto place = confirmed_ + static_cast<std::size_t>(truth.tick() - confirmed()->tick() - 1);
  if (place >= worlds_.size()) return;

  const Simulation& guess = *worlds_[place];
  double furthest = 0;
  truth.list_parts(parts_);
  for (const EntityId id : parts_) {
    if (!is_entity(id) || !seats_->is_mine(id.spawner) || !guess.has_part(id) || truth.surely_same(id, guess)) continue;
    const Presence real = truth.presence(id);
    const Presence guessed = guess.presence(id);
    furthest = std::max(furthest, std::hypot(real.x - guessed.x, real.y - guessed.y, real.z - guessed.z));
  }
  stats_->correction_size = furthest;
  if (furthest > 0) ++stats_->corrections;
}

void PredictionBuffer::predict(Tick target, EventLedger* ledger) {
  if (confirmed_ == 0) return;
  const auto depth = static_cast<std::size_t>(std::max<std::int64_t>(0, target - confirmed()->tick()));
  if (worlds_.size() == confirmed_) {
    stats_->rollback_depth = static_cast<int>(depth);
    if (depth > 0) find_others();
  }
  truncate(confirmed_ + depth);
  while (worlds_.size() < confirmed_ + depth) {
    Simulation& world = push_copy(*worlds_.back());
    step(world);
    if (ledger) note_events(world, *seats_, Certainty::predicted, *ledger);
  }
  stats_->predicted = newest()->tick();
}

const Simulation& PredictionBuffer::preview() {
  copy_into(preview_, *worlds_.back());
  step(*preview_);
  return *preview_;
}

void PredictionBuffer::find_others() {
  others_.clear();
  const Simulation& world = *confirmed();
  if (feed_ != Feed::state || !world.can_coast()) return;
  world.list_parts(parts_);
  for (const EntityId id : parts_) {
    const PlayerId owner = is_entity(id) ? world.presence(id).owner.value_or(PlayerId{}) : PlayerId{};
    if (owner && !seats_->is_mine(owner)) others_.push_back(id);
  }
}

void PredictionBuffer::step(Simulation& world) {
  if (!others_.empty()) {
    copy_into(coasting_, world);
    coasting_->coast(1);
  }
  seats_->predict_frame(world, frame_);
  world.step(frame_, Certainty::predicted);
  for (const EntityId id : others_) {
    if (world.has_part(id) && coasting_->has_part(id)) world.copy_part(id, *coasting_);
  }
}

void PredictionBuffer::forget_before(Tick tick) {
  // No view lags by more than a second.
  const auto is_full = [this] { return std::cmp_greater(confirmed_, std::max(64, oldest()->core().tick_rate)); };
  for (; confirmed_ > 1 && (worlds_[1]->tick() <= tick || is_full()); --confirmed_) {
    spares_.push_back(std::move(worlds_.front()));
    worlds_.pop_front();
  }
}

PredictionBuffer::Span PredictionBuffer::around(double tick) const {
  const auto time_of = [](const auto& world) { return static_cast<double>(world->tick().value); };
  const auto later = std::ranges::upper_bound(worlds_, tick, {}, time_of);
  if (later == worlds_.begin()) return {oldest(), oldest()};
  if (later == worlds_.end()) return {newest(), newest()};
  const auto& earlier = *std::prev(later);
  return {earlier.get(), later->get(), (tick - time_of(earlier)) / (time_of(*later) - time_of(earlier))};
}

Simulation& PredictionBuffer::push_copy(const Simulation& world) {
  std::unique_ptr<Simulation> copy;
  if (!spares_.empty()) {
    copy = std::move(spares_.back());
    spares_.pop_back();
  }
  copy_into(copy, world);
  return *worlds_.emplace_back(std::move(copy));
}

void PredictionBuffer::truncate(std::size_t size) {
  for (; worlds_.size() > size; worlds_.pop_back()) spares_.push_back(std::move(worlds_.back()));
}

}  // namespace netcore::detail
