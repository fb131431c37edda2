// Slips in a game's hooks. scripts/check-package reads the errors that they give.
#include <gmock/gmock.h>

#include "netcore/testing/sync_test.hpp"

namespace {

using namespace netcore;

struct Shop {
  static constexpr GameId id{"shop", 1};
  using Input = int;
  using Command = int;
  using Entity = int;
  using Settings = int;

  static void step(World<Shop>& /*world*/, const Frame<Shop>& /*frame*/) {}
};

using W = World<Shop>;
using F = Frame<Shop>;

// clang-format off
#define FITS(name, ...) struct name : Shop { __VA_ARGS__; }; static_assert(detail::Hooks<name>::all_fit)
#define SLIP(name, ...) struct name : Shop { __VA_ARGS__; }; static_assert(!detail::Hooks<name>::all_fit)

FITS(Static, static void referee(W&, const F&); static bool valid(const int&));
FITS(Noexcept, void referee(W&, const F&) const noexcept; bool valid(int) const&);
FITS(ByValue, bool allows(const W&, PlayerId, int) const; int blend(int, int, double) const);
FITS(WithSettings, Presence presence(const int&, const int&) const; void coast(int&, int) const);
FITS(Constants, static constexpr int snap_distance = 3; static constexpr bool send_turns = false);
FITS(Hashed, std::uint64_t assets_hash() const; Visibility visibility(const W&, const Viewer&, const Subject&) const);
FITS(Rewinds, static bool can_be_hit(int); static constexpr std::chrono::seconds max_rewind{1});

SLIP(HitGivesARadius, double can_be_hit(const int&) const);
SLIP(RewindHasNoUnit, static bool can_be_hit(int); static constexpr int max_rewind = 200);
SLIP(RewindIsTooLong, static bool can_be_hit(int); static constexpr std::chrono::milliseconds max_rewind{1001});
SLIP(RewindIsAMember, static bool can_be_hit(int); std::chrono::milliseconds max_rewind{200});
SLIP(RewindWithoutTargets, static constexpr std::chrono::milliseconds max_rewind{200});FITS(WithEngine, struct Engine { explicit Engine(const W&); }; void referee(W&, const F&, Engine&) const);
FITS(EngineNeedsTheGame, struct Engine { Engine(const W&, const Shop&); }; static void referee(W&, const F&, Engine&));
FITS(EngineOfACar, struct Engine { int power; }; void referee(W&, const F&) const);
static_assert(detail::Hooks<WithEngine>::engine && !detail::Hooks<EngineOfACar>::engine);

SLIP(EngineIsCopied, struct Engine { explicit Engine(const W&); }; void referee(W&, const F&, Engine) const);
SLIP(EngineIgnoresTheWorld, struct Engine {}; void referee(W&, const F&, Engine&) const);
SLIP(EngineIsMisnamed, struct Motor { explicit Motor(const W&); }; void referee(W&, const F&, Motor&) const);
SLIP(RefereeOnACopy, void referee(W, const F&) const);
SLIP(RefereeOnAConstWorld, void referee(const W&, const F&) const);
SLIP(RefereeNotConst, void referee(W&, const F&));
SLIP(RefereeWithAResult, bool referee(W&, const F&) const);
SLIP(ValidNarrows, bool valid(std::int8_t) const);
SLIP(ValidMends, bool valid(int&) const);
SLIP(ValidGivesACode, int valid(int) const);
SLIP(ValidIsOverloaded, bool valid(int) const; bool valid(float) const);
SLIP(ValidIsATemplate, bool valid(const auto&) const);
SLIP(ValidIsData, bool valid);
SLIP(AllowsGivesAReason, const char* allows(const W&, PlayerId, const int&) const);
SLIP(AllowsGivesAnOptional, std::optional<int> allows(const W&, PlayerId, const int&) const);
SLIP(AllowsLacksThePlayer, bool allows(const W&, const int&) const);
SLIP(AllowsIsPrivate, private: bool allows(const W&, PlayerId, const int&) const);
SLIP(PresenceGivesAnAudience, Audience presence(const int&) const);
SLIP(PresenceNarrows, Presence presence(bool) const);
SLIP(PresenceNarrowsTheSettings, Presence presence(const int&, bool) const);
SLIP(VisibilityGivesABool, bool visibility(const W&, const Viewer&, const Subject&) const);
SLIP(CoastGivesItsResult, int coast(const int&) const);
SLIP(CoastOnACopy, void coast(int) const);
SLIP(BlendByWholeNumbers, int blend(const int&, const int&, int) const);
SLIP(BlendInPlace, void blend(int&, const int&, float) const);
SLIP(HashIsABool, bool assets_hash() const);
SLIP(HashIsAConstant, static constexpr std::uint64_t assets_hash = 1);
SLIP(SnapIsAMember, double snap_distance = 3);
SLIP(SnapIsAFunction, static constexpr double snap_distance() { return 3; });
SLIP(SnapIsAFlag, static constexpr bool snap_distance = true);
SLIP(SnapIsNegative, static constexpr double snap_distance = -1);
SLIP(SnapIsPrivate, protected: static constexpr double snap_distance = 3);
SLIP(TurnsIsAFunction, static bool send_turns(); void coast(int&) const);
SLIP(TurnsWithoutCoast, static constexpr bool send_turns = true);
SLIP(TypeIsPrivate, private: struct Shared {});
SLIP(TypeIsNotTheGames, using Input = float);
// clang-format on

struct Misspelt : Shop {
  static constexpr double snap_distance = 1;
  static bool valid(int input) { return input < 2; }
  static Presence presense(int /*entity*/) { return {.audience = Audience::owner}; }
};

TEST(Hooks, TheSyncTestSaysWhichItFound) {
  const auto report = netcore::testing::sync_test(Misspelt{}, {.input = [](Dice&, int&) {}, .match = {.ticks = 1}});
  EXPECT_THAT(to_string(report), ::testing::HasSubstr("Hooks: step, valid, snap_distance; not found: referee, allows, "
                                                      "presence, visibility, coast, blend, predicts, can_be_hit, "
                                                      "max_rewind, assets_hash, send_turns, is_chat, Engine."));
}

}  // namespace
