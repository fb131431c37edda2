// Lobbies and rooms, as clients meet them.
#include "rooms.hpp"

#include "support/files.hpp"

namespace server_test {
namespace {

TEST_F(Rooms, EachLobbyHasItsOwnDefaultsAndABareNameIsInTheFirst) {
  start({.on_start = [](Server& server) { server.host(Tally{}, {}, {.name = "fast", .rooms = {.tick_rate = 60}}); }});
  expect_in(join({.room = "a"}), "default/a");
  const AnyClient& fast = join({.room = "fast/a"});
  expect_in(fast, "fast/a");
  EXPECT_EQ(fast.room().tick_rate, 60);
  expect_out(join({.room = "slow/a"}), Reason::no_such_room, "no lobby named \"slow\"");
}

TEST_F(Rooms, AClientInNoRoomCanListThemAndThenJoin) {
  join({.room = "den", .room_password = "sesame", .open = Open::as_creator, .wishes = {.size = 3}});
  AnyClient& browser = connect(std::nullopt);
  browser.list_lobbies();
  match->run(10s);
  EXPECT_EQ(browser.status(), Status::in_lobby);
  EXPECT_EQ(browser.stats().reconnects, 0U);

  const RoomListing room = match->notices<notice::Lobbies>(1).at(0).lobbies.at(0).rooms.at(0);
  EXPECT_EQ(std::tuple(room.name, room.players, room.size, room.locked), std::tuple("default/den", 1, 3, true));
  browser.join({.room = room.name, .room_password = "sesame"});
  match->run(1s);
  expect_in(browser, "default/den");
}

TEST_F(Rooms, ALateJoinOnAnOlderLinkDoesNotEvictItsSuccessor) {
  AnyClient& older = connect(std::nullopt);
  const AnyClient& successor = join({}, Mode::state);
  EXPECT_GE(successor.stats().state.start_time, 40ms);
  older.join({.tokens = successor.tokens()});
  match->run(1s);
  expect_out(older, Reason::replaced, "newer connection");
  expect_in(successor, "default/main");
}

TEST_F(Rooms, OpeningAndNotOpeningCanBeInsistedOn) {
  expect_out(join({.open = Open::never}), Reason::no_such_room, "default/main");
  expect_in(join({.open = Open::as_creator}), "default/main");
  expect_out(join({.open = Open::as_creator}), Reason::room_exists, "default/main");
}

TEST_F(Rooms, QuickJoinFillsOneRoomAndThenOpensAnother) {
  start({.lobby = {.rooms = {.size = 2}}});
  join({.room = "private", .room_password = "sesame"});
  for (const char* room : {"default/room-1", "default/room-1", "default/room-2"}) expect_in(join({.room = ""}), room);
  expect_in(join({.room = "", .room_password = "sesame"}), "default/private");
  expect_in(join({.room = "", .room_password = "barley"}), "default/room-3");
}

TEST_F(Rooms, AClientChangesRoomsOnOneConnection) {
  Client<Tally>& client = join({.room = "a"}, Mode::both);
  client.set_input({1});
  match->run(1s);
  client.join({.room = "b"});
  match->run(1s);

  expect_in(client, "default/b");
  EXPECT_TRUE(match->world("a").players().empty());
  EXPECT_GT(match->world("b").shared.value, 0);
  EXPECT_EQ(client.stats().reconnects + client.stats().malformed + match->server().stats().malformed, 0U);
  EXPECT_TRUE(match->all_agree()) << match->all_agree();
}

TEST_F(Rooms, OneConnectionHoldsSeveralSeatsAndKeepsThemAcrossAnOutage) {
  Client<Tally>& couch = join({.names = {"left", "right"}}, Mode::state);
  couch.set_input({1}, 0);
  couch.set_input({1000}, 1);
  match->cut_link(0, 7s);
  match->run(9s);

  EXPECT_THAT(std::vector(couch.players().begin(), couch.players().end()),
              ::testing::ElementsAre(PlayerId{1}, PlayerId{2}));
  const std::int64_t before = match->world().shared.value;
  match->run(1s);
  EXPECT_EQ(match->world().shared.value - before, 20 * 1001);
}

TEST_F(Rooms, OnlyTheCreatorKicksAndSwitchesEveryone) {
  AnyClient& creator = join({.open = Open::as_creator});
  AnyClient& guest = join();
  EXPECT_TRUE(creator.is_creator());
  guest.kick(creator.player());
  guest.switch_everyone(Mode::state);
  match->run(1s);
  EXPECT_EQ(creator.mode(), Mode::frame);

  creator.switch_everyone(Mode::state);
  match->run(1s);
  EXPECT_EQ(guest.main_feed(), Feed::state);
  creator.kick(guest.player());
  match->run(1s);
  expect_out(guest, Reason::kicked, "creator");
  EXPECT_EQ(match->world().players().size(), 1U);
}

TEST_F(Rooms, TheServerSwitchesEveryone) {
  const AnyClient& client = join({}, Mode::state);
  match->room().switch_everyone(Mode::frame);
  match->run(1s);
  EXPECT_EQ(client.main_feed(), Feed::frame);
  EXPECT_EQ(client.stats().state.phase, FeedPhase::off);
}

TEST_F(Rooms, AClientThatSwitchesWithEveryPictureStaysUnderTheLimitAndShowsNoOldWorld) {
  start({.lobby = {.rooms = {.tick_rate = 60}}});
  Client<Tally>& client = join();
  match->set_link(0, {});
  for (int flip = 0; flip < 500; ++flip) {
    client.set_mode(flip % 2 == 0 ? Mode::state : Mode::frame);
    match->run(24ms);
  }
  expect_in(client, "default/main");

  match->set_link(0, LinkConditions::even(200ms));
  match->run(1s);
  client.set_mode(Mode::both);
  match->run(50ms);
  EXPECT_EQ(client.stats().state.phase, FeedPhase::starting);
  EXPECT_EQ(client.view(Feed::state), nullptr);
}

TEST_F(Rooms, AForbiddenModeIsRefusedAndBothFallsBack) {
  start({.lobby = {.rooms = {.modes = Mode::state}}});
  expect_out(join({}, Mode::frame), Reason::mode_forbidden, "only allows state");
  AnyClient& client = join({}, Mode::both);
  client.set_mode(Mode::frame);
  match->run(1s);
  expect_in(client, "default/main");
  EXPECT_EQ(client.mode(), Mode::state);
  EXPECT_EQ(match->server().stats().frame_bytes, 0U);
}

TEST_F(Rooms, ASeatExpiresAndThenItsEmptyRoom) {
  start({.lobby = {.rooms = {.seat_expiry = 3s, .room_expiry = 2s}}});
  join();
  match->crash(0);
  match->run(7s);
  EXPECT_FALSE(match->world().players().front().connected);
  match->run(2s);
  EXPECT_TRUE(match->world().players().empty());
  match->run(2s);
  EXPECT_EQ(match->server().stats().rooms, 0);
}

TEST_F(Rooms, AnExceptionInOneRoomsRulesClosesOnlyThatRoom) {
  const AnyClient& unlucky = join({.room = "a"});
  const AnyClient& other = join({.room = "b"});
  match->room("a").submit("throw");
  match->run(1s);
  expect_out(unlucky, Reason::room_failed, "out of dice");
  expect_in(other, "default/b");
}

TEST_F(Rooms, TheRulesCloseARoomToNewPlayersAndFinishIt) {
  const Client<Tally>& player = join({}, Mode::both);
  const PlayerId id = player.player();
  RoomHandle<Tally> room = match->room();
  room.submit("close");
  expect_out(join(), Reason::not_joinable, "no new players");
  expect_in(join({.names = {}}), "default/main");

  room.submit("finish");
  match->run(2s);
  expect_out(player, Reason::finished, "finished");
  EXPECT_FALSE(room.is_open());
  for (const Feed feed : {Feed::frame, Feed::state}) EXPECT_EQ(player.confirmed(feed)->tick(), room.world().tick());

  match->server().stop();
  match->run(2s);
  EXPECT_EQ(player.status(), Status::ended);
  EXPECT_EQ(player.why_out().value().reason, Reason::finished);
  EXPECT_EQ(player.player(), id);
}

TEST_F(Rooms, ARoomThatResumesTakesItsLobbysNewOptions) {
  const test_support::TempDir data;
  {
    Server before{{.data_dir = data.path()}, MemoryNetwork{}.listen({1, 1})};
    before.host(Tally{});
    before.open_room<Tally>("main",
                            {.options = RoomOptions{.tick_rate = 30, .spectators = 0, .room_expiry = std::nullopt}});
  }
  start({.lobby = {.rooms = {.modes = Mode::state, .password = "new"}}, .server = {.data_dir = data.path()}});
  EXPECT_EQ(match->room().listing().tick_rate, 30);
  EXPECT_EQ(match->room().options().spectators, 0);
  expect_out(join({}, Mode::state), Reason::wrong_password, "default/main");
  expect_out(join({.room_password = "new"}), Reason::mode_forbidden, "only allows state");

  match->room().set_options({.modes = Mode::state, .room_expiry = 3s});
  AnyClient& guest = join({.room_password = "new"}, Mode::state);
  expect_in(guest, "default/main");
  guest.leave();
  match->run(4s);
  EXPECT_EQ(match->server().stats().rooms, 0);
}

TEST_F(Rooms, ARoomResumesWithItsOwnLastPasswordOrElseWithItsLobbys) {
  const test_support::TempDir data;
  {
    Server before{{.data_dir = data.path()}, MemoryNetwork{}.listen({1, 1})};
    before.host(Tally{}, {}, {.rooms = {.password = "old"}});
    before.open_room<Tally>("plain");
    before.open_room<Tally>("private", {.options = RoomOptions{.password = "own"}});
    before.open_room<Tally>("locked").set_password("own");
    before.open_room<Tally>("changed").set_options({.size = 3, .password = "own"});
  }
  start({.lobby = {.rooms = {.password = "new"}}, .server = {.data_dir = data.path()}});
  expect_out(join({.room = "plain", .room_password = "old"}), Reason::wrong_password, "default/plain");
  expect_in(join({.room = "plain", .room_password = "new"}), "default/plain");
  for (const std::string room : {"default/private", "default/locked", "default/changed"}) {
    expect_out(join({.room = room, .room_password = "new"}), Reason::wrong_password, room);
    expect_in(join({.room = room, .room_password = "own"}), room);
  }
  EXPECT_EQ(match->server().any_room("changed")->options().size, 3);
}

TEST_F(Rooms, AWorldThatWasSavedClosedOpensToNewPlayers) {
  join();
  match->room().submit("close");
  match->run(200ms);
  match->server().open_room<Tally>("next", {.saved = match->room().save()});
  expect_in(join({.room = "next"}), "default/next");
}

TEST_F(Rooms, ARoomThatFinishedJustBeforeACrashTakesNoMoreTicks) {
  const test_support::TempDir data;
  start({.server = {.data_dir = data.path()}});
  join();
  match->room().submit("finish");
  match->run(200ms);
  const Tick last = match->world().tick();

  match->restart_server();
  const RoomHandle<Tally> resumed = match->room();
  match->run(3s);
  EXPECT_EQ(resumed.world().tick(), last);
  EXPECT_FALSE(resumed.is_open());
}

TEST_F(Rooms, AStoppedServerTellsPlayersAndBrowsersWhy) {
  const AnyClient& player = join();
  const AnyClient& browser = connect(std::nullopt);
  match->server().stop("back at noon");
  match->run(1s);
  for (const AnyClient* client : {&player, &browser}) expect_out(*client, Reason::server_stopped, "back at noon");
  EXPECT_TRUE(match->server().stopped());
}

TEST_F(Rooms, ARelayRoomTakesALateJoinerAndBlamesTheClientThatDiffers) {
  start({.relay = true});
  join().set_input({3});
  join().set_input({5});
  join({}, Mode::both);
  ASSERT_TRUE(match->settle()) << match->all_agree();
  EXPECT_GT(match->client(2).confirmed()->shared.value, 0);

  match->corrupt(1);
  match->run(3s);
  EXPECT_EQ(match->notices<notice::Desync>(1).size(), 1U);
  EXPECT_EQ(match->client(0).stats().desyncs + match->client(2).stats().desyncs, 0U);
  EXPECT_TRUE(match->all_agree()) << match->all_agree();
}

}  // namespace
}  // namespace server_test

template netcore::CompiledRules netcore::make_rules(server_test::Tally);
