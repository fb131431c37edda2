#include "rules/bump_tally.hpp"

#include <algorithm>
#include <utility>

#include "rules/bump.hpp"

namespace walk {
namespace {

bool touches_someone(const World& view, const Walker& dasher) {
  return std::ranges::any_of(view.entities(), [&](const auto& row) {
    const Walker* other = std::get_if<Walker>(&row.value);
    const netcore::Player* player = view.player(row.id.spawner);
    return other != nullptr && player != nullptr && player->connected &&
           within(dasher.position, other->position, 2 * walker_radius) &&
           is_ahead(other->position, dasher.position, dasher.facing);
  });
}

}  // namespace

void BumpTally::look(const World& view, PlayerId me) {
  const Walker* walker = find_walker(view, me);
  if (walker == nullptr) return;
  looks_landed_ |= walker->dashing() && touches_someone(view, *walker);

  const int verdict_is_in = walker->dash_ticks();
  if (std::exchange(last_cooldown_, walker->cooldown) <= verdict_is_in || walker->cooldown > verdict_is_in) return;
  seen_ += looks_landed_ ? 1 : 0;
  landed_ += looks_landed_ && bumps_ > 0 ? 1 : 0;
  looks_landed_ = false;
  bumps_ = 0;
}

void BumpTally::note(const netcore::Fired<Walk::Event>& fired, PlayerId me) {
  const auto* bumped = std::get_if<event::Bumped>(&fired.event);
  if (bumped == nullptr || bumped->player != me) return;
  looks_landed_ = true;
  bumps_ += fired.cancelled ? -1 : 1;
}

}  // namespace walk
