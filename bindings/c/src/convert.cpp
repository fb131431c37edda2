#include "convert.hpp"

#include <algorithm>
#include <array>
#include <stdexcept>

namespace netcore::c_api {
namespace {

// In the order of the C header.
constexpr std::array modes{Mode::automatic, Mode::frame, Mode::state, Mode::both};
constexpr std::array audiences{Audience::automatic, Audience::nearby, Audience::everyone,
                               Audience::team,      Audience::owner,  Audience::nobody};

constexpr double longest_duration = 1e9;  // seconds; its nanoseconds can still be added to a time

template <class Values>
std::int32_t index_in(const Values& values, typename Values::value_type value) {
  return static_cast<std::int32_t>(std::find(values.begin(), values.end(), value) - values.begin());
}

}  // namespace

netcore_mode to_c(Mode mode) { return index_in(modes, mode); }
double to_c(Duration duration) { return std::chrono::duration<double>{duration}.count(); }

netcore_presence to_c(const Presence& presence) {
  return {.x = presence.x,
          .y = presence.y,
          .z = presence.z,
          .sight = presence.sight,
          .priority = presence.priority,
          .parent = to_c(presence.parent.value_or(EntityId{})),
          .owner = presence.owner.value_or(PlayerId{}).value,
          .team = presence.team,
          .audience = index_in(audiences, presence.audience)};
}

std::string to_c(const std::vector<Difference>& differences) {
  std::string lines;
  for (const Difference& difference : differences)
    lines.append(lines.empty() ? "" : "\n").append(to_string(difference));
  return lines;
}

int checked_enum(std::int32_t value, std::int32_t last, const char* name) {
  if (value >= 0 && value <= last) return value;
  throw std::invalid_argument{std::to_string(value) + " is no " + name};
}

Mode mode_from(netcore_mode mode) {
  return modes.at(static_cast<std::size_t>(checked_enum(mode, NETCORE_MODE_BOTH, "mode")));
}

Audience audience_from(netcore_audience audience) {
  return audiences.at(static_cast<std::size_t>(checked_enum(audience, NETCORE_AUDIENCE_NOBODY, "audience")));
}

Presence presence_from(const netcore_presence& presence) {
  Presence result{.x = presence.x,
                  .y = presence.y,
                  .sight = presence.sight,
                  .audience = audience_from(presence.audience),
                  .team = presence.team,
                  .z = presence.z,
                  .priority = presence.priority == 0 ? 1 : presence.priority};
  if (presence.owner != 0) result.owner = PlayerId{presence.owner};
  if (presence.parent != 0) result.parent = entity_id_from(presence.parent);
  return result;
}

Duration duration_from(double seconds, const char* name) {
  if (seconds >= 0 && seconds <= longest_duration) {
    return std::chrono::round<Duration>(std::chrono::duration<double>{seconds});
  }
  throw std::invalid_argument{std::string{name} + " must be from 0 to 1,000,000,000 seconds"};
}

}  // namespace netcore::c_api
