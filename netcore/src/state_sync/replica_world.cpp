#include "state_sync/replica_world.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "state_sync/field_predictor.hpp"
#include "world/orphans.hpp"

namespace netcore::detail {
namespace {

// Of two speeds, the one that both vouch for. So a jump, or a stop, sets nothing moving.
double steady_speed(double one, double other) {
  return one * other > 0 ? (std::abs(one) < std::abs(other) ? one : other) : 0;
}

}  // namespace

// Moves on the fields that measure something continuous, and that `coast` has left alone. An integer may be an index
// or a count, for which a value that the server never had could be out of bounds.
class ReplicaWorld::Extrapolation final : public FlatSource {
 public:
  Extrapolation(Fields coasted, const Trail& trail, std::int64_t ticks)
      : FlatSource{coasted, trail.clearance}, samples_{&trail.samples}, ticks_{static_cast<double>(ticks)} {}

  std::int64_t get(const FieldType& type) override {
    const std::int64_t value = FlatSource::get(type);
    const std::size_t place = place_++;
    // A rotation's parts compare only while the field before them names the same one as the largest.
    const auto holds_value = [&](const Sample& sample) { return sample.fields[place] == value; };
    if (type.kind != FieldKind::rotation) is_steady_ = std::ranges::all_of(*samples_, holds_value);
    if (value != (*samples_)[0].fields[place] || (type.kind == FieldKind::rotation && !is_steady_)) return value;
    switch (type.kind) {
      case FieldKind::real32: return move_real<float, std::uint32_t>(place);
      case FieldKind::real64: return move_real<double, std::int64_t>(place);
      case FieldKind::angle: {
        const auto turned = [&](std::int64_t from, std::int64_t to) { return wrapped_difference(type, from, to); };
        return wrap_into_range(type, value + std::llround(distance(place, turned)));
      }
      case FieldKind::fixed:
      case FieldKind::rotation:
      case FieldKind::quantized: {
        const auto moved = [](std::int64_t from, std::int64_t to) {
          return static_cast<double>(to) - static_cast<double>(from);
        };
        const double goal = static_cast<double>(value) + distance(place, moved);
        return std::llround(std::clamp(goal, static_cast<double>(type.low), static_cast<double>(type.high)));
      }
      default: return value;
    }
  }

 private:
  template <class Difference>
  [[nodiscard]] double distance(std::size_t place, Difference difference) const {
    const auto speed = [&](const Sample& from, const Sample& to) {
      return static_cast<double>(difference(from.fields[place], to.fields[place])) /
             static_cast<double>(to.tick - from.tick);
    };
    const auto& [newest, middle, oldest] = *samples_;
    return steady_speed(speed(middle, newest), speed(oldest, middle)) * ticks_;
  }

  template <class Real, class Bits>
  [[nodiscard]] std::int64_t move_real(std::size_t place) const {
    const auto number = [](std::int64_t bits) { return std::bit_cast<Real>(static_cast<Bits>(bits)); };
    const std::int64_t value = (*samples_)[0].fields[place];
    const double moved = distance(place, [&](std::int64_t from, std::int64_t to) { return number(to) - number(from); });
    const double goal = static_cast<double>(number(value)) + moved;
    const bool usable = moved != 0 && std::abs(goal) <= static_cast<double>(std::numeric_limits<Real>::max());
    return usable ? std::bit_cast<Bits>(static_cast<Real>(goal)) : value;
  }

  const std::array<Sample, 3>* samples_;
  double ticks_;
  std::size_t place_ = 0;
  bool is_steady_ = false;
};

bool ReplicaWorld::is_stale(EntityId id) const {
  if (complete_) return false;
  const auto trail = std::ranges::lower_bound(trails_, id, {}, &Trail::id);
  return trail == trails_.end() || trail->id != id || trail->exact_at != latest_->tick() || !patched_->has_part(id);
}

void ReplicaWorld::advance(Tick tick, const PartUpdates& snapshot) {
  coast(tick - latest_->tick());
  latest_->core().tick = tick;
  remove(snapshot);

  const std::size_t known = trails_.size();
  std::size_t next = 0;
  for (const PartUpdates::Update& update : snapshot.updates) {
    if (is_removal(update.op)) continue;
    while (next < known && trails_[next].id < update.id) ++next;
    Trail& trail =
        next < known && trails_[next].id == update.id ? trails_[next] : trails_.emplace_back(Trail{update.id});
    const Fields fields = snapshot.fields_of(update);
    trail.clearance = update.clearance;
    trail.masked = unflatten(*latest_, update.id, fields, update.clearance);
    trail.moving =
        update.op == Op::predicted || update.op == Op::mixed || (update.op != Op::turn && !latest_->can_coast());
    trail.exact_at = tick;
    std::rotate(trail.samples.begin(), trail.samples.end() - 1, trail.samples.end());
    trail.samples.front().tick = tick;
    trail.samples.front().fields.assign(fields.begin(), fields.end());
  }
  std::ranges::inplace_merge(trails_, trails_.begin() + static_cast<std::ptrdiff_t>(known), {}, &Trail::id);
}

// As DeadReckoner does it: hidden fields start each tick afresh.
void ReplicaWorld::coast(std::int64_t ticks) {
  if (!latest_->can_coast()) return;
  if (std::ranges::none_of(trails_, &Trail::masked)) return latest_->coast(ticks);
  for (; ticks > 0; --ticks) {
    latest_->coast(1);
    for (const Trail& trail : trails_) {
      if (!trail.masked || !is_entity(trail.id)) continue;
      flatten(*latest_, trail.id, fields_, trail.clearance);
      unflatten(*latest_, trail.id, fields_, trail.clearance);
    }
  }
}

// From the back, so that a whole level goes without moving what is left of it each time.
void ReplicaWorld::remove(const PartUpdates& snapshot) {
  bool any = false;
  for (auto update = snapshot.updates.rbegin(); update != snapshot.updates.rend(); ++update) {
    if (!is_removal(update->op)) continue;
    latest_->erase_part(update->id);
    any = true;
  }
  if (any) std::erase_if(trails_, [this](const Trail& trail) { return !latest_->has_part(trail.id); });
}

void ReplicaWorld::confirm_all() {
  complete_ = true;
  complete_at_ = latest_->tick();
}

void ReplicaWorld::confirm(std::span<const EntityId> unchanged) {
  complete_ = false;
  if (!patched_) patched_ = latest_->clone();
  patched_->assign(*latest_);

  stale_parts_ = 0;
  for (Trail& trail : trails_) {
    while (!unchanged.empty() && unchanged.front() < trail.id) unchanged = unchanged.subspan(1);
    if (trail.exact_at == latest_->tick()) continue;
    if (!unchanged.empty() && unchanged.front() == trail.id) {
      trail.exact_at = latest_->tick();
      trail.moving = false;
    } else {
      ++stale_parts_;
      if (trail.exact_at < complete_at_ || !is_entity(trail.id)) continue;
      // It was sent twice alike, so something that `coast` does not know of holds it still, such as a pause.
      if (const Sample& newest = trail.samples[0];
          newest.tick == trail.exact_at && newest.fields == trail.samples[1].fields) {
        unflatten(*patched_, trail.id, newest.fields, trail.clearance);
      } else if (trail.moving) {
        extrapolate(trail);
      }
    }
  }
  erase_orphans(*patched_);
}

void ReplicaWorld::extrapolate(const Trail& trail) {
  flatten(*latest_, trail.id, fields_, trail.clearance);
  const auto fits = [this](const Sample& sample) { return sample.fields.size() == fields_.size(); };
  if (!std::ranges::all_of(trail.samples, fits)) return;
  // A guess that has had no news for a second more than usual stops where it is.
  const std::int64_t longest = trail.samples[0].tick - trail.samples[1].tick + latest_->core().tick_rate;
  Extrapolation source{fields_, trail, std::min(latest_->tick() - trail.exact_at, longest)};
  try {
    patched_->load_part(trail.id, source);
  } catch (const DecodeError&) {
    patched_->copy_part(trail.id, *latest_);  // The game refuses the guess.
  }
}

}  // namespace netcore::detail
