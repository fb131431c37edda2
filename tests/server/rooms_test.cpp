// Lobbies, rooms and limits, as clients meet them.
#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "netcore/testing/match.hpp"
#include "server/arrivals.hpp"
#include "support/files.hpp"
#include "wire/bits.hpp"

namespace {

using namespace netcore;
using namespace netcore::testing;
using namespace std::chrono_literals;
using ::testing::HasSubstr;
using Open = JoinOptions::Open;

// Adds up what everyone holds.
struct Tally {
  static constexpr GameId id{"tally", 1};

  struct Number {
    std::int64_t value = 0;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(value);
    }
  };
  using Input = Number;
  using Shared = Number;
  using Command = std::string;

  static void step(World<Tally>& world, const Frame<Tally>& frame) {
    for (const Player& player : world.players()) world.shared.value += frame.input(player.id).value;
  }

  static void referee(World<Tally>& world, const Frame<Tally>& frame) {
    for (const auto& order : frame.commands()) {
      if (order.command == "throw") throw std::runtime_error{"out of dice"};
      if (order.command == "close") world.set_closed(true);
      if (order.command == "finish") world.finish();
    }
  }
};

class Rooms : public ::testing::Test {
 public:
  void start(MatchOptions options = {}) {
    options.players = 0;
    options.link = LinkConditions::even(40ms);
    match.emplace(std::move(options));
  }

  Client<Tally>& connect(std::optional<JoinOptions> join, Mode mode = Mode::frame, std::string password = {}) {
    if (!match) start();
    ClientOptions options = match->client_options();
    options.join = std::move(join);
    options.mode = mode;
    options.password = std::move(password);
    Client<Tally>& client = match->client(match->add_client(options));
    match->run(700ms);
    return client;
  }

  Client<Tally>& join(JoinOptions options = {}, Mode mode = Mode::frame) { return connect(std::move(options), mode); }

  std::optional<Match<Tally>> match;
};

void expect_in(const AnyClient& client, const std::string& room) {
  EXPECT_EQ(client.status(), Status::playing) << (client.why_out() ? client.why_out()->text : "");
  EXPECT_EQ(client.room().name, room);
}

void expect_out(const AnyClient& client, Reason reason, const std::string& text) {
  ASSERT_TRUE(client.why_out()) << "expected: " << text;
  EXPECT_EQ(name_of(client.why_out()->reason), name_of(reason));
  EXPECT_THAT(client.why_out()->text, HasSubstr(text));
}

TEST_F(Rooms, EachLobbyHasItsOwnDefaultsAndABareNameIsInTheFirst) {
  start({.on_start = [](Server& server) { server.host(Tally{}, {}, {.name = "fast", .rooms = {.tick_rate = 60}}); }});
  expect_in(join({.room = "a"}), "default/a");
  const AnyClient& fast = join({.room = "fast/a"});
  expect_in(fast, "fast/a");
  EXPECT_EQ(fast.room().tick_rate, 60);
  expect_out(join({.room = "slow/a"}), Reason::no_such_room, "no lobby named \"slow\"");
}

TEST_F(Rooms, AClientInNoRoomCanListThemAndThenJoin) {
  join({.room = "den", .room_password = "sesame", .open = Open::always, .wishes = {.size = 3}});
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

TEST_F(Rooms, PasswordsAreCheckedButATokenNeedsNoRoomPassword) {
  start({.server = {.password = "front door"}});
  expect_out(connect(JoinOptions{}), Reason::wrong_password, "needs a password");
  expect_out(connect(JoinOptions{}, Mode::frame, "back door"), Reason::wrong_password, "wrong password");

  const auto enter = [&](JoinOptions options) -> AnyClient& { return connect(options, Mode::frame, "front door"); };
  const AnyClient& owner = enter({.room_password = "sesame"});
  expect_out(enter({.room_password = "barley"}), Reason::wrong_password, "default/main");
  expect_in(enter({.tokens = owner.tokens()}), "default/main");
  expect_out(owner, Reason::replaced, "token");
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
  expect_in(join({.open = Open::always}), "default/main");
  expect_out(join({.open = Open::always}), Reason::room_exists, "default/main");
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
  AnyClient& creator = join({.open = Open::always});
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
  RoomHandle<Tally> room = match->room();
  room.submit("close");
  expect_out(join(), Reason::room_closed, "no new players");
  expect_in(join({.names = {}}), "default/main");

  room.submit("finish");
  match->run(2s);
  expect_out(player, Reason::finished, "finished");
  EXPECT_FALSE(room.is_open());
  for (const Feed feed : {Feed::frame, Feed::state}) EXPECT_EQ(player.confirmed(feed)->tick(), room.world().tick());
}

TEST_F(Rooms, FullRoomsAndServersSaySo) {
  start({.lobby = {.rooms = {.size = 1, .spectators = 0}}, .server = {.limits = {.players = 3, .rooms = 2}}});
  join({.room = "a"});
  expect_out(join({.room = "a"}), Reason::room_full, "1 seat");
  expect_out(join({.room = "a", .names = {}}), Reason::room_full, "0 spectators");
  expect_out(join({.room = "b", .wishes = {.size = 2}}), Reason::over_limit, "at most 1");
  join({.room = "b"});
  expect_out(join({.room = "c"}), Reason::over_limit, "2 rooms");

  start({.server = {.limits = {.players = 1}}});
  join();
  expect_out(join({.room = "other"}), Reason::server_full, "1 player");
  EXPECT_EQ(match->server().stats().refusals.at(Reason::server_full), 1U);
}

TEST_F(Rooms, BadNamesAndWishesAreRefusedWithTheirCause) {
  expect_out(join({.names = {std::string(65, 'n')}}), Reason::bad_request, "at most 64 bytes");
  expect_out(join({.names = {"two\nlines"}}), Reason::bad_request, "control characters");
  expect_out(join({.room = "default/a/b"}), Reason::bad_request, "'/'");
  expect_out(join({.wishes = {.tick_rate = 9}}), Reason::bad_request, "from 10 to 60");
  expect_out(join({.wishes = {.tick_rate = 60}}), Reason::over_limit, "tick faster");
  expect_out(join({.wishes = {.input_wait = 1s}}), Reason::over_limit, "wait longer");
  EXPECT_EQ(match->server().stats().rooms, 0);
  expect_in(join({.room = "房间", .names = {"玩家一"}}), "default/房间");
}

TEST_F(Rooms, OneAddressCannotTakeAllSeatsOrAllRooms) {
  start({.server = {.limits = {.seats_per_address = 3, .rooms_per_address = 2}}});
  AnyClient& greedy = join({.room = "a", .names = {"one", "two"}});
  const auto try_again = [&](JoinOptions options) {
    greedy.disconnect();
    greedy.join(std::move(options));
    match->run(1s);
  };
  try_again({.room = "a", .names = {"three", "four"}});
  expect_out(greedy, Reason::over_limit, "at most 3 seats");
  try_again({.room = "b", .names = {}});
  expect_in(greedy, "default/b");
  try_again({.room = "c"});
  expect_out(greedy, Reason::over_limit, "at most 2 rooms");
  EXPECT_EQ(match->server_events().back().address, match->address_of(0));
  expect_in(join({.room = "c"}), "default/c");
}

TEST_F(Rooms, OnlyAClientInNoRoomIsEndedForIdling) {
  start({.server = {.limits = {.idle = 5s}}});
  const AnyClient& player = join();
  const AnyClient& idler = connect(std::nullopt);
  match->run(6s);
  expect_out(idler, Reason::over_limit, "in no room");
  expect_in(player, "default/main");
}

TEST_F(Rooms, ARoomThatResumesTakesItsLobbysNewOptions) {
  const test_support::TempDir data;
  {
    Server before{{.data_dir = data.path()}, MemoryNetwork{}.listen({1, 1})};
    before.host(Tally{});
    before.open_room("main", {}, RoomOptions{.tick_rate = 30, .room_expiry = std::nullopt});
  }
  start({.lobby = {.rooms = {.modes = Mode::state, .password = "new"}}, .server = {.data_dir = data.path()}});
  EXPECT_EQ(match->room().listing().tick_rate, 30);
  expect_out(join({}, Mode::state), Reason::wrong_password, "default/main");
  expect_out(join({.room_password = "new"}), Reason::mode_forbidden, "only allows state");

  match->room().set_options({.room_expiry = 3s});
  AnyClient& guest = join();
  expect_in(guest, "default/main");
  guest.leave();
  match->run(4s);
  EXPECT_EQ(match->server().stats().rooms, 0);
}

TEST_F(Rooms, ARelayRoomsHistoryIsRationedToo) {
  start({.server = {.limits = {.history_per_minute = 2}}, .relay = true});
  AnyClient& client = join();
  for (const char* room : {"a", "b"}) {
    expect_in(client, client.room().name);
    client.join({.room = room, .settings = to_bytes(None{})});
    match->run(1s);
  }
  expect_out(client, Reason::over_limit, "history too often");
}

TEST_F(Rooms, AFloodOfRequestsEndsOnlyItsOwnConnection) {
  const AnyClient& bystander = join();
  AnyClient& flooder = join();
  for (int request = 0; request < 200; ++request) flooder.list_lobbies();
  match->run(1s);
  expect_out(flooder, Reason::over_limit, "30 requests a second");
  expect_in(bystander, "default/main");
}

TEST_F(Rooms, ABurstOfCommandsIsPacedByTheClientAndNoneIsLost) {
  Client<Tally>& client = join();
  EXPECT_THROW(client.send(std::string(5000, 'x')), std::length_error);
  for (int command = 0; command < 500; ++command) client.send("");
  match->run(10s);
  EXPECT_EQ(std::ranges::count(match->notices<notice::CommandDone>(0), true, &notice::CommandDone::applied), 500);
}

TEST_F(Rooms, ReliableLiveTrafficThatStallsDoesNotOverflowTheSendQueue) {
  start({.lobby = {.rooms = {.tick_rate = 60}}, .server = {.limits = {.send_queue = 16384}}});
  Client<Tally>& client = join();
  client.set_tuning({.reliable_live = true});
  match->run(500ms);
  match->cut_link(0, 900ms);
  match->room().submit(std::string(1000, 'x'));
  match->run(5s);
  expect_in(client, "default/main");
}

TEST_F(Rooms, AMessageOverTheLimitIsRefusedWithItsSize) {
  start({.server = {.limits = {.message_size = 1000}}});
  expect_out(join({.ticket = std::string(1000, 't')}), Reason::over_limit, "limit of 1000");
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

TEST(Arrivals, CountEachPacketOnceAndRecoverFromAGapOfAnyLength) {
  for (std::uint32_t gap = 1; gap < 950; ++gap) {
    detail::Arrivals arrivals;
    EXPECT_TRUE(arrivals.add(0));
    EXPECT_FALSE(arrivals.add(0));
    arrivals.add(gap);
    arrivals.add(gap + 1);
    ASSERT_TRUE(arrivals.add(gap + 2)) << gap;
    ASSERT_EQ(arrivals.sent(), gap + 3);
  }
}

// The same name and version as Tally, and a world of another shape.
struct Impostor {
  static constexpr GameId id = Tally::id;
  using Shared = std::array<double, 4>;

  static void step(World<Impostor>& /*world*/, const Frame<Impostor>& /*frame*/) {}
};

TEST(Mismatch, OfTypesUnderOneVersionIsNamedInEachFeed) {
  for (const Mode mode : {Mode::frame, Mode::state}) {
    Match<Tally> match{{.players = 0}};
    const ClientOptions options{.address = to_string(match.server().address()), .mode = mode, .encrypt = false};
    Client<Impostor> client{options, {}, match.network().open()};
    EXPECT_TRUE(match.run_until([&] {
      client.update(match.now());
      return client.why_out().has_value();
    }));
    expect_out(client, Reason::version_mismatch, "without raising its version");
  }
}

TEST(Encryption, AWholeMatchShowsNoPasswordTokenOrName) {
  const auto secrets_on_the_wire = [](bool encrypt) {
    Match<Tally> match{{.players = 0, .server = {.password = "front door"}, .encrypt = encrypt}};
    // Text is packed to the bit, so the capture is kept at each of the eight alignments.
    std::array<std::string, 8> capture;
    match.network().set_tap([&](const Datagram& datagram) {
      for (unsigned shift = 0; shift < capture.size(); ++shift) {
        detail::BitReader in{datagram.bytes};
        for (in.read(shift); in.left() >= 8;) capture.at(shift) += static_cast<char>(in.read(8));
      }
      return true;
    });
    ClientOptions options = match.client_options();
    options.mode = Mode::both;
    options.password = "front door";
    options.join = {.names = {"Marigold"}, .room_password = "open sesame"};
    match.add_client(options);
    match.run(2s);
    match.restart(0);
    EXPECT_TRUE(match.settle());

    const std::array<std::string, 4> secrets{"front door", "open sesame", "Marigold", match.client(0).tokens().at(0)};
    return std::ranges::count_if(secrets, [&](const std::string& secret) {
      return std::ranges::any_of(capture, [&](const std::string& text) { return text.find(secret) != text.npos; });
    });
  };
  EXPECT_EQ(secrets_on_the_wire(false), 4);
  EXPECT_EQ(secrets_on_the_wire(true), 0);
}

TEST(Encryption, AMismatchOrAWrongPinIsNamed) {
  const auto outcome = [](bool server_encrypts, ClientOptions options) {
    MemoryNetwork network;
    Server server{{.encrypt = server_encrypts}, network.listen(resolve(options.address))};
    server.host(Tally{});
    Client<Tally> client{std::move(options), {}, network.open()};
    for (Time now; now < Time{1s}; now += 5ms) {
      client.update(now);
      server.update(now);
    }
    return client.why_out() ? name_of(client.why_out()->reason) : "playing";
  };
  EXPECT_EQ(outcome(true, {}), "playing");
  EXPECT_EQ(outcome(true, {.encrypt = false}), "untrusted");
  EXPECT_EQ(outcome(false, {}), "untrusted");
  EXPECT_EQ(outcome(true, {.server_key = PublicKey{1}}), "untrusted");
}

TEST(ServerOptions, ThatCannotWorkThrowAndNameTheCause) {
  MemoryNetwork network;
  const auto host = [&](ServerOptions options, LobbyOptions lobby) {
    return [&network, options, lobby] { Server{options, network.listen({1, 1})}.host(Tally{}, {}, lobby); };
  };
  using ::testing::ThrowsMessage;
  EXPECT_THAT(host({.limits = {.players = 4001}}, {}), ThrowsMessage<std::invalid_argument>(HasSubstr("players")));
  EXPECT_THAT(host({}, {.rooms = {.tick_rate = 5}}), ThrowsMessage<std::invalid_argument>(HasSubstr("tick rate")));
  EXPECT_THAT(host({}, {.name = "a/b"}), ThrowsMessage<std::invalid_argument>(HasSubstr("'/'")));
}

}  // namespace
