#include "server/lobby_policy.hpp"

#include <stdexcept>
#include <utility>

#include "server/option_checks.hpp"
#include "server/refusal.hpp"

namespace netcore::detail {
namespace {

Mode most_feeds(Mode named, const Rules* rules) {
  if (!rules) {
    if (named == Mode::state) throw std::invalid_argument{"a relay lobby has no state feed"};
    return Mode::frame;
  }
  const bool has_engine = rules->traits().engine;
  if (!has_engine && !rules->differs_from_clients()) return named == Mode::automatic ? Mode::both : named;
  if (named == Mode::automatic || named == Mode::state) return Mode::state;
  throw std::invalid_argument{std::string{"frame clients would lack this game's "} +
                              (has_engine ? "Engine" : "own step or referee") +
                              ": set the lobby's modes to Mode::state"};
}

}  // namespace

LobbyPolicy::LobbyPolicy(RoomOptions defaults, const Rules* rules)
    : defaults_{std::move(defaults)}, relay_{!rules}, usual_{most_feeds(defaults_.modes, rules)}, most_{usual_} {
  if (relay_) defaults_.modes = Mode::frame;
  if (defaults_.modes == Mode::automatic && rules->has_secrets()) usual_ = Mode::state;
  if (const std::string fault = fault_in(defaults_); !fault.empty()) throw std::invalid_argument{fault};
}

RoomOptions LobbyPolicy::grant(const RoomWishes& wishes) const {
  RoomOptions options = defaults_;
  if (wishes.size > options.size) {
    throw Refusal{Reason::over_limit, "rooms in this lobby have at most " + std::to_string(options.size) + " seats"};
  }
  if (auto fault = fault_in_modes(wishes.modes.value_or(usual_), usual_); !fault.empty()) {
    throw Refusal{Reason::mode_forbidden, std::move(fault)};
  }
  // A relay lobby cannot know what its games need.
  if (!relay_ && (wishes.tick_rate > options.tick_rate || wishes.input_wait > options.input_wait)) {
    throw Refusal{Reason::over_limit, "a room cannot tick faster, or wait longer for inputs, than its lobby allows"};
  }
  options.size = wishes.size.value_or(options.size);
  options.tick_rate = wishes.tick_rate.value_or(options.tick_rate);
  if (wishes.modes && feeds(*wishes.modes) != usual_) options.modes = *wishes.modes;
  options.input_wait = wishes.input_wait.value_or(options.input_wait);
  if (auto fault = fault_in(options); !fault.empty()) throw Refusal{Reason::bad_request, std::move(fault)};
  return options;
}

RoomOptions LobbyPolicy::approve(RoomOptions options) const {
  if (options.modes == Mode::automatic || (relay_ && options.modes == Mode::both)) options.modes = defaults_.modes;
  const bool adds_spectators = defaults_.spectators == 0 && options.spectators > 0;
  for (const std::string& fault : {fault_in_modes(options.modes, most_), fault_in(options),
                                   std::string{adds_spectators ? "this lobby allows no spectators" : ""}}) {
    if (!fault.empty()) throw std::invalid_argument{fault};
  }
  return options;
}

}  // namespace netcore::detail
