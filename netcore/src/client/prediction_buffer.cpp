#include "client/prediction_buffer.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "world/copy_into.hpp"
#include "world/hit_history.hpp"

namespace netcore::detail {
namespace {

// It takes three to tell a steady speed.
constexpr std::size_t fewest_confirmed = 3;

}  // namespace

void PredictionBuffer::confirm(const Simulation& world) {
  measure_correction(world);
  // A base may go back in time.
  while (confirmed_ > 0 && confirmed()->tick() >= world.tick()) --confirmed_;
  truncate(confirmed_);
  Simulation& copy = push_copy(world);
  if (!keeps_hit_history_) {
    copy.core().history.reset();
  } else if (feed_ == Feed::state && confirmed_ > 0) {
    HitHistory::carry_over(*confirmed(), copy);
  }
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

void PredictionBuffer::predict(Tick target, EventLedger* ledger, bool draws_all_ahead) {
  if (confirmed_ == 0) return;
  const auto depth = static_cast<std::size_t>(std::max<std::int64_t>(0, target - confirmed()->tick()));
  if (worlds_.size() == confirmed_) {
    stats_->rollback_depth = static_cast<int>(depth);
    if (depth > 0) study_others();
  }
  truncate(confirmed_ + depth);
  while (worlds_.size() < confirmed_ + depth) {
    const Simulation& before = *worlds_.back();
    Simulation& world = push_copy(before);
    step(before, world);
    if (ledger) events_.note_predicted(before, frame_, world, draws_all_ahead, *ledger);
  }
  stats_->predicted = newest()->tick();
}

const Simulation& PredictionBuffer::preview() {
  copy_into(preview_, *worlds_.back());
  step(*worlds_.back(), *preview_);
  return *preview_;
}

void PredictionBuffer::study_others() {
  const auto back = [this](std::size_t places) {
    return places < confirmed_ ? worlds_[confirmed_ - 1 - places].get() : nullptr;
  };
  if (feed_ == Feed::state) others_.study(back(2), back(1), *confirmed());
}

// `world` is a copy of `before`.
void PredictionBuffer::step(const Simulation& before, Simulation& world) {
  seats_->predict_frame(world, frame_);
  world.step(frame_, Certainty::predicted);
  others_.move_on(before, world);
}

void PredictionBuffer::forget_before(Tick tick) {
  // No view lags by more than a second.
  const auto is_full = [this] { return std::cmp_greater(confirmed_, std::max(64, oldest()->core().tick_rate)); };
  for (; confirmed_ > fewest_confirmed && (worlds_[1]->tick() <= tick || is_full()); --confirmed_) {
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
