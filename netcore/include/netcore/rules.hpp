// Clients, servers and replays call `make_rules` themselves. Each file that makes one compiles the game's glue; to do
// that only once, end the game's header with this line, and repeat it without `extern` in one source:
//
//   extern template netcore::CompiledRules netcore::make_rules(Game);
#pragma once

#include <memory>
#include <type_traits>
#include <utility>

#include "netcore/detail/game_simulation.hpp"
#include "netcore/detail/hooks.hpp"

namespace netcore {

using CompiledRules = std::shared_ptr<const detail::Rules>;

/// Checks a game, and compiles its glue. The usual mistakes end here with one line each.
template <class Hosted>
CompiledRules make_rules(Hosted game) {
  constexpr bool well_formed = detail::check_game<Hosted>();
  constexpr bool serializable =
      detail::all_serializable<InputOf<Hosted>, EntityOf<Hosted>, SharedOf<Hosted>, SettingsOf<Hosted>,
                               CommandOf<Hosted>, EventOf<Hosted>, ProfileOf<Hosted>>;
  if constexpr (well_formed && serializable) {
    return CompiledRules{new detail::GameRules<Hosted>{std::move(game)}};
  } else {
    return nullptr;
  }
}

}  // namespace netcore
