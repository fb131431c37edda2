// A game's optional functions are found by taking their address. That also fails for one that is overloaded, a
// template or private, and ignoring a `presence` or an `allows` would give secrets away without a word.
#pragma once

#include <type_traits>

namespace netcore::detail {

struct HookNames {
  int referee, valid, allows, presence, coast, blend, assets_hash;
};

// Here a name is ambiguous exactly if the game has it too.
template <class Hosted>
struct WithHookNames : Hosted, HookNames {};

// A final game cannot be checked, and gets an error of its own.
// clang-format off
template <class Hosted, class Both = WithHookNames<Hosted>>
concept HasPlainHooks = std::is_final_v<Hosted> ||
    ((requires { &Hosted::referee; } || requires { &Both::referee; }) &&
     (requires { &Hosted::valid; } || requires { &Both::valid; }) &&
     (requires { &Hosted::allows; } || requires { &Both::allows; }) &&
     (requires { &Hosted::presence; } || requires { &Both::presence; }) &&
     (requires { &Hosted::coast; } || requires { &Both::coast; }) &&
     (requires { &Hosted::blend; } || requires { &Both::blend; }) &&
     (requires { &Hosted::assets_hash; } || requires { &Both::assets_hash; }));
// clang-format on

}  // namespace netcore::detail
