// The app inside the test's own process, where SDL can be given a virtual gamepad.
#include "app/app.hpp"

#include <gmock/gmock.h>
#include <imgui_internal.h>

#include <cstdlib>

#include "app/platform/system_fonts.hpp"
#include "netcore/server.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace walk {
namespace {

using netcore::Mode;
using testing::HasSubstr;

SDL_Event key_event(SDL_EventType type, SDL_Scancode key) {
  SDL_Event event{};
  event.type = type;
  event.key.keysym.scancode = key;
  return event;
}

class VirtualGamepad {
 public:
  VirtualGamepad() = default;
  VirtualGamepad(const VirtualGamepad&) = delete;
  VirtualGamepad& operator=(const VirtualGamepad&) = delete;
  ~VirtualGamepad() {
    SDL_JoystickClose(joystick_);
    SDL_JoystickDetachVirtual(device_);
  }

  void lean_right(Sint16 amount) { SDL_JoystickSetVirtualAxis(joystick_, SDL_CONTROLLER_AXIS_LEFTX, amount); }
  void hold_a(bool down) { SDL_JoystickSetVirtualButton(joystick_, SDL_CONTROLLER_BUTTON_A, down ? 1 : 0); }

 private:
  int device_ = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                          SDL_CONTROLLER_BUTTON_MAX, 0);
  SDL_Joystick* joystick_ = SDL_JoystickOpen(device_);
};

class WithoutDisplay : public testing::Test {
 protected:
  WithoutDisplay() {
    setenv("SDL_VIDEODRIVER", "dummy", 1);
    setenv("SDL_AUDIODRIVER", "dummy", 1);
    setenv("SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS", "1", 1);
  }
};

class Couch : public WithoutDisplay, public testing::WithParamInterface<Mode> {};

TEST_P(Couch, KeyboardGamepadAndARemotePlayerPlayAFullRound) {
  constexpr int field = 8;  // so small that everyone is in sight
  netcore::Server server{{.bind = "127.0.0.1", .port = 0}};
  server.host(Walk{}, {.map = Map{field, field}, .round_seconds = 2, .waiting_room = true},
              {.rooms = {.modes = netcore::Mode::both}});
  const std::string address = netcore::to_string(server.address());
  App app{{.plan = {.server = Plan::Server::remote, .address = address, .names = {"Keys", "Pad"}, .mode = GetParam()},
           .window_size = SDL_Point{960, 540}}};
  netcore::Client<Walk> remote{{.address = address, .mode = GetParam()}};
  VirtualGamepad gamepad;

  const auto play_until = [&](const std::function<bool()>& condition) {
    return test_support::eventually([&] {
      server.update(netcore::now());
      remote.update(netcore::now());
      return app.run_picture() && condition();
    });
  };
  const auto couch = [&]() -> const netcore::Client<Walk>& { return *app.game()->session().client(); };
  ASSERT_TRUE(play_until([&] {
    return app.game()->session().has_joined() && couch().status() == netcore::Status::playing &&
           remote.status() == netcore::Status::playing;
  }));
  server.room<Walk>("main")->submit({.order = order::Start{}});

  // Each goes to a wall of their own, and stays there.
  SDL_Event up = key_event(SDL_KEYDOWN, SDL_SCANCODE_W);
  SDL_PushEvent(&up);
  gamepad.lean_right(SDL_JOYSTICK_AXIS_MAX);
  remote.set_input({.move = Direction::west});
  const auto all_arrived = [&](const World& world) {
    const Walker* keys = find_walker(world, couch().player(0));
    const Walker* pad = find_walker(world, couch().player(1));
    const Walker* far = find_walker(world, remote.player());
    return world.shared.round == 1 && is_between_rounds(world) && keys && pad && far &&
           keys->facing == Direction::north && keys->position.y == walker_radius && pad->facing == Direction::east &&
           tile_at(pad->position).x == field - 1 && far->position.x == walker_radius;
  };
  ASSERT_TRUE(play_until([&] { return all_arrived(*couch().confirmed()) && all_arrived(*remote.confirmed()); }));

  EXPECT_EQ(couch().confirmed()->shared.evening, remote.confirmed()->shared.evening);
  EXPECT_EQ(couch().mode(), GetParam());
  EXPECT_EQ(couch().stats().desyncs + remote.stats().desyncs, 0);
  EXPECT_EQ(server.stats().seats, 3);
}

INSTANTIATE_TEST_SUITE_P(EachMode, Couch, testing::Values(Mode::frame, Mode::state, Mode::both),
                         [](const auto& mode) { return std::string{name_of(mode.param)}; });

TEST_F(WithoutDisplay, TheLargestMapCanBePlayedAndAnyCharacterTyped) {
  Map largest{max_map_side, max_map_side};
  largest.add_wall({max_map_side - 1, max_map_side - 1});
  App app{{.plan = {.names = {"Keys"}, .bots = 0, .settings = {.map = largest}}, .window_size = SDL_Point{960, 540}}};
  ASSERT_TRUE(test_support::eventually([&] { return app.run_picture() && app.game()->session().has_joined(); }));
  const auto send = [&](SDL_Event event) {
    SDL_PushEvent(&event);
    for (int picture = 0; picture < 4; ++picture) app.run_picture();
  };
  const auto enter = [&] {
    for (const SDL_EventType type : {SDL_KEYDOWN, SDL_KEYUP}) {
      SDL_Event event = key_event(type, SDL_SCANCODE_RETURN);
      event.key.keysym.sym = SDLK_RETURN;
      send(event);
    }
  };

  const std::string line = "Zo\u00EB\U0001F98A \U00020BB7!";
  SDL_Event typing{.text = {.type = SDL_TEXTINPUT}};
  line.copy(typing.text.text, line.size());
  enter();
  send(typing);
  enter();
  ASSERT_TRUE(test_support::eventually([&] { return app.run_picture() && !app.game()->effects.lines().empty(); }));
  EXPECT_EQ(app.game()->effects.lines().back().text, line);
}

TEST_F(WithoutDisplay, TextInputIsOnOnlyWhileAFieldHasTheFocus) {
  App app{{.plan = {.names = {"Keys"}, .bots = 0}, .window_size = SDL_Point{960, 540}}};
  ASSERT_TRUE(test_support::eventually([&] { return app.run_picture() && app.game()->session().has_joined(); }));
  const auto takes_text_after = [&](SDL_Keycode key) {
    for (const SDL_EventType type : {SDL_KEYDOWN, SDL_KEYUP}) {
      SDL_Event event = key_event(type, SDL_GetScancodeFromKey(key));
      event.key.keysym.sym = key;
      SDL_PushEvent(&event);
      for (int picture = 0; picture < 4; ++picture) app.run_picture();
    }
    return SDL_IsTextInputActive() == SDL_TRUE;
  };
  EXPECT_FALSE(takes_text_after(SDLK_w));
  EXPECT_TRUE(takes_text_after(SDLK_RETURN));
  EXPECT_FALSE(takes_text_after(SDLK_ESCAPE));
}

class Steering : public WithoutDisplay {
 protected:
  ~Steering() override { SDL_Quit(); }
};

TEST_F(Steering, LosingFocusReleasesTheKeys) {
  Controls controls;
  controls.handle(key_event(SDL_KEYDOWN, SDL_SCANCODE_UP), true);
  controls.handle(key_event(SDL_KEYDOWN, SDL_SCANCODE_D), true);
  EXPECT_EQ(controls.input(0).move, Direction::north_east);

  SDL_Event lost{.type = SDL_WINDOWEVENT};
  lost.window.event = SDL_WINDOWEVENT_FOCUS_LOST;
  controls.handle(lost, true);
  EXPECT_EQ(controls.input(0).move, Direction::none);
}

TEST_F(Steering, ATapLastsUntilAnInputHasCarriedIt) {
  Controls controls;
  controls.handle(key_event(SDL_KEYDOWN, SDL_SCANCODE_A), true);
  controls.handle(key_event(SDL_KEYUP, SDL_SCANCODE_A), true);
  controls.forget_sent_taps();
  EXPECT_EQ(controls.input(0).move, Direction::west);

  controls.forget_sent_taps();
  EXPECT_EQ(controls.input(0).move, Direction::none);
}

TEST_F(Steering, AGamepadTakesTheLastSeatAndCanBeUnplugged) {
  Controls controls;
  controls.set_seats(3);
  const auto pump = [&controls] {
    for (SDL_Event event; SDL_PollEvent(&event) != 0;) controls.handle(event, true);
  };
  for (int plugged = 1; plugged <= 2; ++plugged) {
    {
      VirtualGamepad gamepad;
      pump();
      gamepad.lean_right(SDL_JOYSTICK_AXIS_MIN);
      gamepad.hold_a(true);
      pump();
      EXPECT_EQ(controls.input(2).move, Direction::west);
      EXPECT_EQ(controls.input(2).dash.since({}), plugged);
      EXPECT_EQ(controls.input(1), Walk::Input{});
    }
    pump();
    EXPECT_EQ(controls.input(2).move, Direction::none);
  }
}

const SeatOwner fern{"127.0.0.1:7777", "main", {"Fern", "Fern 2"}};

TEST(StandIns, FitImGuisCharactersAndGiveTheTextBack) {
  const std::string name = "\U00020BB7\u7530 \U0001F642\U0001F642";
  const std::string drawn = drawable(name);
  EXPECT_EQ(drawn.size(), IM_UNICODE_CODEPOINT_MAX > 0xFFFF ? name.size() : name.size() - 3);
  EXPECT_EQ(drawable(drawn), drawn);
  EXPECT_EQ(without_stand_ins(drawn), name);
}

#if IMGUI_VERSION_NUM < 19200
TEST_F(WithoutDisplay, ANameWithAnEmojiIsDrawnInItsColours) {
  const std::string gem = "\U0001F48E";
  if (SystemFonts{}.paint(U'\U0001F48E', 16).width == 0) GTEST_SKIP() << "it needs a font of coloured emoji";
  App app{{.plan = {.server = Plan::Server::in_memory, .names = {gem}, .bots = 0}, .window_size = SDL_Point{960, 540}}};
  unsigned code = 0;
  ImTextCharFromUtf8(&code, drawable(gem).c_str(), nullptr);
  EXPECT_TRUE(test_support::eventually([&] {
    const ImFontGlyph* glyph =
        app.run_picture() ? font_of(Face::small)->FindGlyphNoFallback(static_cast<ImWchar>(code)) : nullptr;
    return glyph != nullptr && glyph->Colored;
  }));
}
#endif

TEST(SavedSeats, ComeBackOnlyToTheirOwner) {
  const test_support::TempDir home;
  SavedSeats{home.path(), fern}.save({"a", "b"});
  for (const SeatOwner& other : {SeatOwner{"127.0.0.1:7778", "main", fern.names},
                                 {fern.server, "den", fern.names},
                                 {fern.server, "main", {"Fern"}}}) {
    SavedSeats theirs{home.path(), other};
    EXPECT_THAT(theirs.tokens(), testing::IsEmpty());
    theirs.save({"c"});
  }
  EXPECT_THAT((SavedSeats{home.path(), {fern.server, "default/main", fern.names}}.tokens()),
              testing::ElementsAre("a", "b"));

  EXPECT_TRUE(test_support::is_private(home.file("1")));
}

TEST(SavedSeats, InAGameThatMigratesAreOfferedToItsNextHost) {
  const test_support::TempDir home;
  SavedSeats{home.path(), fern}.save({"a", "b"}, true);
  EXPECT_THAT((SavedSeats{home.path(), {"10.0.0.3:7786", "main", {"Fern"}}}.tokens()), testing::IsEmpty());
  EXPECT_THAT((SavedSeats{home.path(), {"10.0.0.3:7786", "main", fern.names}}.tokens()),
              testing::ElementsAre("a", "b"));
}

TEST(SavedSeats, LeaveAFileThatTheyCannotReadAlone) {
  const test_support::TempDir home;
  home.write("1", "walk demo seats 2\n");
  home.write("2", "\xff\xff");
  SavedSeats{home.path(), fern}.save({"a"});
  EXPECT_THAT((SavedSeats{home.path(), fern}.tokens()), testing::ElementsAre("a"));
  EXPECT_EQ(test_support::read_file(home.file("1")), "walk demo seats 2\n");
  EXPECT_EQ(test_support::read_file(home.file("2")), "\xff\xff");
}

TEST(SavedSeats, LastInMemoryWhereTheyCannotBeWritten) {
  const test_support::TempDir home;
  SavedSeats seats{home.write("a file", ""), fern};
  seats.save({"a"});
  EXPECT_FALSE(seats.has_file());
  EXPECT_THAT(seats.tokens(), testing::ElementsAre("a"));
}

TEST(Preferences, AreReadBackAsTyped) {
  const test_support::TempDir home;
  const Preferences saved{
      .name = "%s a##b = 玩家一", .last_server = "host:7778", .rendezvous = "example.org", .couch_names = {"", "Bo"}};
  save_preferences(home.file("new/settings.conf"), saved);
  EXPECT_EQ(load_preferences(home.file("new/settings.conf")), saved);
  EXPECT_EQ(load_preferences(home.file("missing")), Preferences{});
}

TEST(Preferences, NameEachSeat) {
  EXPECT_THAT((Preferences{.name = "Al", .couch_names = {"", "Bo"}}.seat_names(3)),
              testing::ElementsAre("Al", "Al 2", "Bo"));
  EXPECT_THAT(Preferences{}.seat_names(1), testing::ElementsAre("Player"));
}

TEST(Preferences, AnotherEditorsFileReadsTheSame) {
  const test_support::TempDir home;
  const std::string file = home.write("settings.conf", "\xEF\xBB\xBFVersion=1\r\n\r\n# me\r\n NAME =  Fern \r\n");
  EXPECT_EQ(load_preferences(file), Preferences{.name = "Fern"});
}

TEST(Preferences, ANewerVersionIsRefusedByLine) {
  const test_support::TempDir home;
  EXPECT_THAT([&] { load_preferences(home.write("settings.conf", "\nversion = 3\n")); },
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("line 2: version 3")));
}

}  // namespace
}  // namespace walk
