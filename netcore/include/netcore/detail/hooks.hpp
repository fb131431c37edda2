// Finds a game's hooks by name and checks their types. A hook that was ignored, or called through a conversion, could
// turn off secrecy or checking without a word.
#pragma once

#include <concepts>
#include <cstdint>
#include <type_traits>

#include "netcore/game.hpp"

namespace netcore::detail {

struct HookNames {
  int referee, valid, allows, presence, visibility, coast, blend, predicts, assets_hash, snap_distance, send_turns;
  int can_be_hit, max_rewind;
  int Input, Entity, Shared, Settings, Command, Event, Profile;  // NOLINT(readability-identifier-naming)
};

// Here a name is ambiguous exactly if the game has it too, be it private, overloaded or a template.
template <class Hosted>
struct WithHookNames : std::conditional_t<std::is_final_v<Hosted>, None, Hosted>, HookNames {};

// The type of a const or static member function, without its class.
template <class Result, class Owner, class... Parameters>
auto signature_of(Result (Owner::*)(Parameters...) const) -> Result (*)(Parameters...);
template <class Result, class Owner, class... Parameters>
auto signature_of(Result (Owner::*)(Parameters...) const&) -> Result (*)(Parameters...);
template <class Result, class... Parameters>
auto signature_of(Result (*)(Parameters...)) -> Result (*)(Parameters...);

// What a hook only reads it may take by value, or as a base class.
template <class Found, class Wanted>
inline constexpr bool parameter_fits = std::is_same_v<Found, Wanted>;
template <class Found, class Wanted>
inline constexpr bool parameter_fits<Found, const Wanted&> = std::is_same_v<Found, Wanted>;
template <class Found, class Wanted>
inline constexpr bool parameter_fits<const Found&, const Wanted&> = std::is_convertible_v<const Wanted*, const Found*>;

template <class Found, class Wanted>
inline constexpr bool signature_fits = false;

// clang-format off
template <class Result, class... Found, class... Wanted>
requires(sizeof...(Found) == sizeof...(Wanted))
inline constexpr bool signature_fits<Result (*)(Found...), Result(Wanted...)> = (parameter_fits<Found, Wanted> && ...);

template <class Found, class... Wanted>
concept Like = (signature_fits<Found, Wanted> || ...);

template <class Hosted>
struct Hooks {
  using Names = WithHookNames<Hosted>;
  using Game = GameOf<Hosted>;
  using AnyWorld = World<Game>;
  using Entity = EntityOf<Game>;
  using Settings = SettingsOf<Game>;

  static constexpr bool referee = !requires { &Names::referee; };
  static constexpr bool valid = !requires { &Names::valid; };
  static constexpr bool allows = !requires { &Names::allows; };
  static constexpr bool presence = !requires { &Names::presence; };
  static constexpr bool visibility = !requires { &Names::visibility; };
  static constexpr bool coast = !requires { &Names::coast; };
  static constexpr bool blend = !requires { &Names::blend; };
  static constexpr bool predicts = !requires { &Names::predicts; };
  static constexpr bool can_be_hit = !requires { &Names::can_be_hit; };
  static constexpr bool max_rewind = !requires { &Names::max_rewind; };
  static constexpr bool assets_hash = !requires { &Names::assets_hash; };
  static constexpr bool snap_distance = !requires { &Names::snap_distance; };
  static constexpr bool send_turns = !requires { &Names::send_turns; };

  // Only in this very form, as a game may well have a helper of that name. `AnyRoom::mute` says if it is missing.
  static constexpr bool is_chat = requires {
    { signature_of(&Hosted::is_chat) } -> Like<bool(const CommandOf<Game>&)>;
  };

  // Only if `referee` takes it, as a racing game may well have another type of that name.
  static constexpr bool engine = requires {
    { signature_of(&Hosted::referee) } -> Like<void(AnyWorld&, const Frame<Game>&, typename Hosted::Engine&)>;
  };
  static constexpr bool engine_takes_game = engine && requires {
    requires std::is_constructible_v<typename Hosted::Engine, const AnyWorld&, const Hosted&>;
  };

  static constexpr bool engine_fits = !engine || engine_takes_game || requires {
    requires std::is_constructible_v<typename Hosted::Engine, const AnyWorld&>;
  };
  static constexpr bool referee_fits = !referee || engine || requires {
    { signature_of(&Hosted::referee) } -> Like<void(AnyWorld&, const Frame<Game>&)>;
  };
  static constexpr bool valid_fits = !valid || requires {
    { signature_of(&Hosted::valid) } -> Like<bool(const InputOf<Game>&)>;
  };
  static constexpr bool allows_fits = !allows || requires {
    { signature_of(&Hosted::allows) } -> Like<bool(const AnyWorld&, const PlayerId&, const CommandOf<Game>&)>;
  };
  static constexpr bool presence_fits = !presence || requires {
    { signature_of(&Hosted::presence) } -> Like<Presence(const Entity&), Presence(const Entity&, const Settings&)>;
  };
  static constexpr bool visibility_fits = !visibility || requires {
    { signature_of(&Hosted::visibility) } -> Like<Visibility(const AnyWorld&, const Viewer&, const Subject&)>;
  };
  static constexpr bool coast_fits = !coast || requires {
    { signature_of(&Hosted::coast) } -> Like<void(Entity&), void(Entity&, const Settings&)>;
  };
  static constexpr bool blend_fits = !blend || requires {
    { signature_of(&Hosted::blend) }
        -> Like<Entity(const Entity&, const Entity&, const float&), Entity(const Entity&, const Entity&, const double&)>;
  };
  static constexpr bool predicts_fits = !predicts || requires {
    { signature_of(&Hosted::predicts) } -> Like<bool(const AnyWorld&, const PlayerId&, const Entity&)>;
  };
  static constexpr bool can_be_hit_fits = !can_be_hit || requires {
    { signature_of(&Hosted::can_be_hit) } -> Like<bool(const Entity&)>;
  };
  static constexpr bool max_rewind_fits = !max_rewind || requires {
    requires can_be_hit && std::is_convertible_v<decltype(Hosted::max_rewind), Duration>;
    typename std::enable_if_t<(Hosted::max_rewind > Duration{} && Hosted::max_rewind <= std::chrono::seconds{1})>;
  };
  static constexpr bool assets_hash_fits = !assets_hash || requires {
    { signature_of(&Hosted::assets_hash) } -> Like<unsigned long long(), unsigned long(), unsigned()>;
  };
  static constexpr bool snap_distance_fits = !snap_distance || requires {
    requires std::is_arithmetic_v<decltype(Hosted::snap_distance)>;
    requires !std::is_same_v<decltype(Hosted::snap_distance), const bool>;
    typename std::enable_if_t<(Hosted::snap_distance >= 0)>;
  };
  static constexpr bool send_turns_fits = !send_turns || requires {
    requires std::is_same_v<decltype(Hosted::send_turns), const bool>;
    typename std::enable_if_t<!Hosted::send_turns || coast>;
  };

  // A type that is private, or is no type, would pass for one that the game leaves out.
  static constexpr bool types_are_public =
      (requires { &Names::Input; } || requires { typename Hosted::Input; }) &&
      (requires { &Names::Entity; } || requires { typename Hosted::Entity; }) &&
      (requires { &Names::Shared; } || requires { typename Hosted::Shared; }) &&
      (requires { &Names::Settings; } || requires { typename Hosted::Settings; }) &&
      (requires { &Names::Command; } || requires { typename Hosted::Command; }) &&
      (requires { &Names::Event; } || requires { typename Hosted::Event; }) &&
      (requires { &Names::Profile; } || requires { typename Hosted::Profile; });

  static constexpr bool types_are_the_games =
      std::is_same_v<InputOf<Hosted>, InputOf<Game>> && std::is_same_v<EntityOf<Hosted>, Entity> &&
      std::is_same_v<SharedOf<Hosted>, SharedOf<Game>> && std::is_same_v<SettingsOf<Hosted>, Settings> &&
      std::is_same_v<CommandOf<Hosted>, CommandOf<Game>> && std::is_same_v<EventOf<Hosted>, EventOf<Game>> &&
      std::is_same_v<ProfileOf<Hosted>, ProfileOf<Game>>;

  static constexpr bool world_copies = std::is_copy_assignable_v<InputOf<Game>> &&
      std::is_copy_assignable_v<Entity> && std::is_copy_assignable_v<SharedOf<Game>>;

  static constexpr bool all_fit = types_are_public && world_copies && types_are_the_games && referee_fits && valid_fits &&
      allows_fits && presence_fits && visibility_fits && coast_fits && blend_fits && predicts_fits && assets_hash_fits &&
      can_be_hit_fits && max_rewind_fits && snap_distance_fits && send_turns_fits && engine_fits;
};
// clang-format on

// One short error for each slip. False if there was one, so that no long errors follow it.
template <class Hosted>
constexpr bool check_game() {
  using Found = Hooks<Hosted>;
  static_assert(HasGameId<Hosted>, "a game needs: static constexpr netcore::GameId id{name, version};");
  static_assert(HasStep<Hosted>, "a game needs: void step(netcore::World<Game>&, const netcore::Frame<Game>&) const;");
  static_assert(!std::is_final_v<Hosted>, "a game must not be final: its hooks are checked through a derived type");
  static_assert(Found::types_are_public,
                "a game's Input, Entity, Shared, Settings, Command, Event and Profile must be public types");
  static_assert(Found::types_are_the_games,
                "a type that is derived from a game must keep its Input, Entity and other types, or have its own step");
  static_assert(Found::world_copies,
                "prediction copies Input, Entity and Shared: hold plain values or a std::optional in place of "
                "std::unique_ptr, std::atomic and const members");
  if constexpr (HasStep<Hosted> && Found::types_are_public) {
    static_assert(Found::referee_fits,
                  "write one public function, no overloads: "
                  "void referee(netcore::World<Game>&, const netcore::Frame<Game>& [, Engine&]) const;");
    static_assert(Found::engine_fits,
                  "an Engine is made from the world, also after a crash: "
                  "write Engine(const netcore::World<Game>& [, const Game&]);");
    static_assert(Found::valid_fits, "write one public function, no overloads: bool valid(const Input&) const;");
    static_assert(Found::allows_fits,
                  "write one public function, no overloads: "
                  "bool allows(const netcore::World<Game>&, netcore::PlayerId, const Command&) const;");
    static_assert(Found::presence_fits,
                  "write one public function, no overloads: "
                  "netcore::Presence presence(const Entity& [, const Settings&]) const;");
    static_assert(Found::visibility_fits,
                  "write one public function, no overloads: netcore::Visibility "
                  "visibility(const netcore::World<Game>&, const netcore::Viewer&, const netcore::Subject&) const;");
    static_assert(Found::coast_fits,
                  "write one public function, no overloads: void coast(Entity& [, const Settings&]) const;");
    static_assert(Found::blend_fits,
                  "write one public function, no overloads: "
                  "Entity blend(const Entity& from, const Entity& to, float t) const;");
    static_assert(Found::predicts_fits,
                  "write one public function, no overloads: "
                  "bool predicts(const netcore::World<Game>&, netcore::PlayerId me, const Entity&) const;");
    static_assert(Found::can_be_hit_fits,
                  "write one public function, no overloads: bool can_be_hit(const Entity&) const;");
    static_assert(Found::max_rewind_fits,
                  "write, in public and beside a `can_be_hit`: "
                  "static constexpr std::chrono::milliseconds max_rewind{<1 to 1000>};");
    static_assert(Found::assets_hash_fits,
                  "write one public function, no overloads: std::uint64_t assets_hash() const;");
    static_assert(Found::snap_distance_fits, "write, in public: static constexpr double snap_distance = <0 or more>;");
    static_assert(Found::send_turns_fits, "write, in public and beside a `coast`: static constexpr bool send_turns;");
  }
  return HasGameId<Hosted> && HasStep<Hosted> && !std::is_final_v<Hosted> && Found::all_fit;
}

}  // namespace netcore::detail
