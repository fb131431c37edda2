// Clients and servers, as the manual shows them.
#include <gmock/gmock.h>

#include "mine.hpp"
#include "support/files.hpp"

namespace release {
namespace {

using ::testing::Contains;
using ::testing::Field;

const LinkConditions fair_link = LinkConditions::even(60ms);

// Fields are named in their order, which programs that use designated initialisers depend on.
const Limits limits{.players = 10,
                    .rooms = 3,
                    .connections_per_address = 4,
                    .seats_per_address = 4,
                    .rooms_per_address = 2,
                    .handshakes_per_second = 10,
                    .half_open = 10,
                    .name_size = 20,
                    .message_size = 2000,
                    .command_size = 100,
                    .packets_per_second = 200,
                    .commands_per_second = 20,
                    .requests_per_second = 20,
                    .history_per_minute = 5,
                    .send_queue = 1 << 16,
                    .log_memory = 1 << 20,
                    .journal_size = 1 << 20,
                    .disk = 1 << 24,
                    .silence_timeout = 2s,
                    .idle_timeout = 1min,
                    .review_timeout = 1s};
const RoomOptions rooms{.tick_rate = 30,
                        .size = 6,
                        .spectators = 1,
                        .modes = Mode::both,
                        .password = "",
                        .seat_expiry = 1min,
                        .room_expiry = 1min,
                        .input_wait = 100ms};
const Tuning tuning{
    .predict = true, .predict_others = true, .interpolate = true, .input_delay = 1, .reliable_live = false};

struct Quarry {
  static constexpr GameId id{"quarry", 1};
  using Profile = std::string;

  static void step(World<Quarry>& /*world*/, const Frame<Quarry>& /*frame*/) {}
};

TEST(ReleasedOptions, AllOfThemAtOnce) {
  const test_support::TempDir folder;
  MemoryNetwork network;
  Server server{ServerOptions{.bind = "127.0.0.1",
                              .port = 0,
                              .name = "pit",
                              .discoverable = false,
                              .password = "gate",
                              .encrypt = true,
                              .key = SecretKey{1},
                              .data_dir = folder.file("data"),
                              .seed = 1,
                              .limits = limits},
                network.listen(resolve("10.0.0.1:9"))};
  server.host(Mine{}, sight,
              LobbyOptions{.name = "deep", .rooms = rooms, .clients_open_rooms = true, .review_joins = true});
  server.host_relay({.name = "any"});

  const JoinOptions join{.room = "deep/shaft",
                         .names = {"left", "right"},
                         .tokens = {},
                         .room_password = "lock",
                         .ticket = "ticket",
                         .open = JoinOptions::Open::as_creator,
                         .wishes = RoomWishes{.size = 4, .tick_rate = 20, .modes = Mode::both, .input_wait = 0ms},
                         .settings = {}};
  Client<Mine> client{ClientOptions{.address = to_string(server.address()),
                                    .mode = Mode::both,
                                    .join = join,
                                    .base = Base::keyframe,
                                    .password = "gate",
                                    .tuning = tuning,
                                    .encrypt = true,
                                    .server_key = PublicKey{server.public_key()},
                                    .connect_timeout = 2s,
                                    .reconnect_timeout = 3s,
                                    .catch_up_frames = 100,
                                    .catch_up_time = std::nullopt,
                                    .replay_file = folder.file("client.replay"),
                                    .desync_dir = folder.path()},
                      Mine{}, network.open()};
  EXPECT_EQ(client.status(), Status::connecting);

  Time time;
  for (; time < Time{2s}; time += 5ms) {
    client.wait(0ms);
    client.update(time);
    server.wait(0ms);
    server.update(time);
    while (const std::optional<ServerEvent> event = server.poll()) {
      if (event->kind != ServerEvent::Kind::join_requested) continue;
      EXPECT_EQ(event->room + ' ' + event->name + ' ' + event->text, "deep/shaft left ticket");
      EXPECT_EQ(std::tuple(event->seats, event->address.has_value()), std::tuple(2, true));
      EXPECT_THROW(server.admit<Quarry>(event->request, "no number"), std::invalid_argument);
      EXPECT_EQ(server.admit<Mine>(JoinRequest{event->request}, 40, PlayerId{}), PlayerId{1});
    }
  }
  ASSERT_EQ(client.status(), Status::playing);
  bool joined = false;
  while (const std::optional<Notice> next = client.poll()) joined |= std::holds_alternative<notice::Joined>(*next);
  EXPECT_TRUE(joined);
  EXPECT_EQ(client.confirmed()->find(miner_of(client.player(0)))->ore, 40);
  EXPECT_EQ(std::tuple(client.players().size(), client.tokens().size()), std::tuple(2U, 2U));
  EXPECT_LE(client.next_update(), time + 50ms);

  const LobbyListing lobby = server.lobbies().at(0);
  const RoomListing& room = lobby.rooms.at(0);
  EXPECT_EQ(std::tuple(lobby.name, lobby.game, room.name), std::tuple("deep", "mine", client.room().name));
  EXPECT_EQ(
      std::tuple(room.players, room.size, room.spectators, room.tick_rate, room.modes, room.locked, room.joinable),
      std::tuple(2, 4, 0, 20, Mode::both, true, true));

  for (; time < Time{8s}; time += 5ms) client.update(time);
  EXPECT_EQ(client.status(), Status::ended);
  EXPECT_EQ(client.why_out()->reason, Reason::link_lost);
}

class Released : public ::testing::Test {
 protected:
  RoomHandle<Mine> settled_room() {
    EXPECT_TRUE(match.settle());
    return match.room();
  }

  Match<Mine> match{{.players = 2, .mode = Mode::both, .link = fair_link, .lobby = both_feeds}, sight};
  Client<Mine>& client = match.client(0);
  Client<Mine>& other = match.client(1);
  RoomHandle<Mine> room = settled_room();
};

TEST_F(Released, InputsMoveTheThreeWorlds) {
  Mine::Input input{.move = 1};
  input.dig.press();
  client.set_input(input, 0);
  match.run(1s);

  const EntityId miner = miner_of(client.player());
  for (const Feed feed : {Feed::frame, Feed::state}) {
    EXPECT_GT(client.predicted(feed)->find(miner)->x, client.confirmed(feed)->find(miner)->x);
    EXPECT_EQ(client.view(feed)->find(miner)->ore, 1);
  }
  EXPECT_FALSE(client.is_stale(miner));
  const Fired<std::string> clang = client.poll_event().value();
  EXPECT_EQ(std::tuple(clang.tick, clang.event, clang.cancelled),
            std::tuple(room.poll_event().value().tick, "clang", false));

  match.drive([&](std::size_t /*index*/, Client<Mine>& each) {
    while (each.inputs_due(match.now(), 0) > 0) each.queue_input({.move = -1, .dig = input.dig}, 0);
  });
  match.run(3s);
  EXPECT_LT(room.world().find(miner)->x, Fixed{-1});
}

TEST_F(Released, CommandsAreAnswered) {
  const std::uint32_t roll = client.send("roll", 0);
  client.send("finish");
  match.run(1s);
  const auto done = match.notices<notice::CommandDone>(0);
  EXPECT_EQ(std::tuple(done.at(0).seat, done.at(0).number, done.at(0).applied, done.at(1).applied),
            std::tuple(0U, roll, true, false));
  EXPECT_GT(other.confirmed()->shared.luck, 0);

  for (const char* command : {"pile", "close"}) room.submit(command);
  match.run(1s);
  EXPECT_EQ(std::tuple(room.world().entities().size(), room.world().joinable()), std::tuple(3U, false));
  for (const char* command : {"sweep", "finish"}) room.submit(command);
  match.run(2s);
  EXPECT_EQ(std::tuple(room.world().entities().size(), room.world().finished()), std::tuple(2U, true));
  EXPECT_EQ(room.world().shared.news, "server: finish");
}

TEST_F(Released, ModesAndTuningChangeDuringPlay) {
  client.set_mode(Mode::state);
  client.set_tuning(tuning);
  match.run(1s);
  EXPECT_EQ(std::tuple(client.mode(), client.main_feed(), client.tuning().input_delay),
            std::tuple(Mode::state, Feed::state, 1));

  room.switch_everyone(Mode::frame);
  match.run(1s);
  const notice::ModeChanged changed = match.notices<notice::ModeChanged>(0).at(0);
  EXPECT_EQ(changed.mode, Mode::frame);
  EXPECT_NE(changed.why, "");

  client.rejoin(Base::history);
  match.run(2s);
  EXPECT_TRUE(match.notices<notice::Joined>(0).back().same_seats);
  EXPECT_TRUE(match.notices<notice::Warning>(0).empty());
}

TEST_F(Released, ADesyncIsNamed) {
  match.corrupt(0);
  match.run(2s);
  const notice::Desync desync = match.notices<notice::Desync>(0).at(0);
  EXPECT_EQ(std::tuple(desync.differences.at(0).field, desync.report), std::tuple("x", ""));
  EXPECT_LT(desync.tick, room.world().tick());
  EXPECT_EQ(client.stats().desyncs + match.server().stats().desyncs, 2U);
}

TEST_F(Released, ClientsMoveBetweenRooms) {
  client.join({.room = "mine", .open = JoinOptions::Open::as_creator});
  match.run(1s);
  other.join({.room = "mine", .open = JoinOptions::Open::never});
  AnyClient& watcher = match.client(match.add_spectator(Mode::state));
  watcher.join({.room = "mine", .names = {}, .open = JoinOptions::Open::if_missing});
  match.run(1s);
  watcher.follow(other.player());
  ASSERT_TRUE(client.is_creator());
  client.switch_everyone(Mode::state);
  client.kick(other.player());
  match.run(1s);
  EXPECT_EQ(std::tuple(other.why_out()->reason, watcher.mode()), std::tuple(Reason::kicked, Mode::state));

  client.leave();
  client.list_lobbies();
  match.run(1s);
  EXPECT_EQ(client.status(), Status::in_lobby);
  EXPECT_EQ(match.notices<notice::Lobbies>(0).at(0).lobbies.at(0).rooms.size(), 2U);
  client.disconnect();
  EXPECT_TRUE(match.run_until([&] { return !client.closing(); }));
  EXPECT_EQ(client.status(), Status::ended);
  static_assert(Status::joining < Status::loading && Status::loading < Status::reconnecting);
}

TEST_F(Released, TheServersProgramRunsItsRooms) {
  Server& server = match.server();
  const PlayerId kicked = other.player();
  room.kick(kicked, "out");
  match.run(1s);
  const RoomHandle<Mine>::Leaver leaver = room.poll_leaver().value();
  EXPECT_EQ(std::tuple(leaver.player.id, leaver.entities.at(0).id), std::tuple(kicked, miner_of(kicked)));
  EXPECT_THAT(match.server_events(), Contains(Field(&ServerEvent::player, kicked)));

  AnyRoom copy =
      server.open_room<Mine>("copy", RoomSetup<Mine>{.settings = {}, .options = rooms, .saved = room.save()});
  RoomOptions options = copy.options();
  options.size = 2;
  copy.set_options(options);
  copy.set_password("lock");
  EXPECT_TRUE(copy.listing().locked);
  EXPECT_EQ(std::tuple(server.any_room("copy")->listing().size, copy.options().spectators), std::tuple(2, 1));
  EXPECT_EQ(server.room<Mine>("copy")->world().players().size(), 1U);
  copy.close("done");
  EXPECT_FALSE(copy.is_open());

  server.stop("night");
  match.run(1s);
  EXPECT_TRUE(server.stopped());
  EXPECT_EQ(match.notices<notice::Out>(0).at(0).text, "night");
}

TEST_F(Released, ARoomHasSettingsOfItsOwn) {
  Server& server = match.server();
  const Bytes saved = server.open_room<Mine>("dim", {.settings = 3}).save();
  EXPECT_EQ(server.open_room<Mine>("same", {.saved = saved}).world().settings(), 3);
  EXPECT_EQ(server.open_room<Mine>("lit", {.settings = 30, .saved = saved}).world().settings(), 30);
  EXPECT_EQ(server.open_room<Mine>("plain").world().settings(), sight);

  client.join({.room = "dim"});
  match.run(1s);
  for (const Feed feed : {Feed::frame, Feed::state}) EXPECT_EQ(client.confirmed(feed)->settings(), 3);
}

TEST_F(Released, ABareNameIsInTheLobbyOfItsGame) {
  Server& server = match.server();
  EXPECT_THROW(server.open_room<Quarry>("pit"), std::invalid_argument);
  server.host(Quarry{}, {}, {.name = "quarries"});
  EXPECT_EQ(server.open_room<Quarry>("pit").listing().name, "quarries/pit");
  EXPECT_TRUE(server.room<Quarry>("pit"));
}

TEST_F(Released, TokensGiveTheSeatsToAnotherClient) {
  ClientOptions options = match.client_options();
  options.join->tokens = client.tokens();
  const PlayerId player = client.player();
  const std::size_t heir = match.add_client(options);
  match.run(1s);
  EXPECT_EQ(match.client(heir).player(), player);
}

TEST(ReleasedRelays, TakeTheSettingsOfWhoOpensTheRoomAlsoAfterMoves) {
  MemoryNetwork network;
  Server built{{}, network.listen(resolve("127.0.0.1"))};
  built.host_relay({.name = "any", .review_joins = true});
  Server server = std::move(built);
  std::vector<Client<Mine>> clients;
  clients.emplace_back(ClientOptions{}, Mine{}, network.open());
  clients[0] = Client<Mine>{{.join = JoinOptions{.settings = to_bytes(sight)}, .replay_file = "/"}, {}, network.open()};

  std::string warning;
  for (Time time; time < Time{1s}; time += 5ms) {
    clients[0].update(time);
    server.update(time);
    if (const auto event = server.poll(); event && event->kind == ServerEvent::Kind::join_requested)
      server.admit(event->request);
    if (const auto next = clients[0].poll(); next && std::holds_alternative<notice::Warning>(*next)) {
      warning = std::get<notice::Warning>(*next).text;
    }
  }
  ASSERT_EQ(clients[0].status(), Status::playing);
  EXPECT_EQ(clients[0].confirmed()->settings(), sight);
  const auto& [id, miner] = clients[0].confirmed()->entities()[0];
  EXPECT_EQ(std::tuple(id, miner.ore), std::tuple(miner_of(clients[0].player()), 0));
  EXPECT_NE(warning, "") << "a folder cannot be a replay";

  Match<Mine> match{{.relay = true}, sight};
  EXPECT_TRUE(match.settle());
  EXPECT_THROW(std::ignore = match.room(), std::invalid_argument);
}

TEST(ReleasedReviews, AreRefusedByTheProgramOrByTime) {
  Match<Mine> match{{.players = 1, .lobby = {.review_joins = true}, .server = {.limits = limits}}};
  match.run(500ms);
  const auto& events = match.server_events();
  match.server().refuse(std::ranges::find(events, ServerEvent::Kind::join_requested, &ServerEvent::kind)->request,
                        "no");
  match.add_client();
  match.run(2s);
  EXPECT_EQ(match.client(0).why_out()->text, "no");
  EXPECT_EQ(match.client(1).why_out()->reason, Reason::refused);
  EXPECT_THAT(match.server_events(), Contains(Field(&ServerEvent::address, match.address_of(1))));
  EXPECT_EQ(match.server().stats().refusals.at(Reason::refused), 2U);
}

// With the other form of each hook that has two.
struct KeptFromClients : Mine {
  static Presence presence(const Entity& /*entity*/) { return {.audience = Audience::owner}; }
  static void coast(Entity& entity, const Settings& /*range*/) { Mine::coast(entity); }
};

TEST(ReleasedDerivedGames, HaveTheWorldOfTheirBase) {
  static_assert(std::is_same_v<decltype(std::declval<Client<KeptFromClients>>().view()), const World<Mine>*>);
  static_assert(std::is_same_v<Match<KeptFromClients>::Game, Mine> && std::is_same_v<GameOf<KeptFromClients>, Mine>);
  Match<KeptFromClients> match{{.players = 2, .mode = Mode::state}, sight};
  match.run(1s);
  EXPECT_EQ(match.server().room<KeptFromClients>("main")->world().entities().size(), 2U);
  EXPECT_EQ(match.client(0).confirmed()->entities().size(), 1U);
}

}  // namespace
}  // namespace release
