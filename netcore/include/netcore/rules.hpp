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
  static_assert(detail::HasGameId<Hosted>, "a game needs: static constexpr netcore::GameId id{name, version};");
  static_assert(detail::HasStep<Hosted>,
                "a game needs: void step(netcore::World<Game>&, const netcore::Frame<Game>&) const;");
  static_assert(!std::is_final_v<Hosted>, "a game must not be final: its hooks are checked through a derived type");
  static_assert(detail::HasPlainHooks<Hosted>,
                "each of a game's hooks must be one public function: no overloads, no template");
  constexpr bool serializable =
      detail::all_serializable<InputOf<Hosted>, EntityOf<Hosted>, SharedOf<Hosted>, SettingsOf<Hosted>,
                               CommandOf<Hosted>, EventOf<Hosted>, ProfileOf<Hosted>>;
  if constexpr (detail::HasGameId<Hosted> && detail::HasStep<Hosted> && serializable) {
    return CompiledRules{new detail::GameRules<Hosted>{std::move(game)}};
  } else {
    return nullptr;
  }
}

}  // namespace netcore
