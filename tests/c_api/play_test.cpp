#include "c_match.hpp"
#include "netcore/rendezvous.hpp"
#include "support/network_namespace.hpp"

namespace c_api_test {
namespace {

using Play = CMatch;

TEST_F(Play, AnInputIsPredictedBeforeTheServerHasIt) {
  host();
  const netcore_link_conditions slow{.round_trip = 0.3};
  for (const netcore_mode mode : {NETCORE_MODE_FRAME, NETCORE_MODE_STATE})
    must(netcore_client_set_link(join(mode), &slow));
  must(run(400));
  for (const netcore_handle client : clients) hold(client, {3});
  must(run(10));
  for (std::size_t row = 0; row < 2; ++row) {
    EXPECT_GT(hunter(clients[row], row, NETCORE_WHICH_VIEW).x, 0);
    EXPECT_EQ(hunter(room, row).x, 0);
  }
}

TEST_F(Play, AStateClientGetsOnlyWhatIsNearAndItsOwnSecrets) {
  host();
  const netcore_handle walker = join(NETCORE_MODE_STATE), watcher = join(NETCORE_MODE_STATE);
  must(run(100));
  EXPECT_EQ(hunter(walker, 0).gold, 12);
  EXPECT_EQ(hunter(watcher, 0).gold, 0);
  hold(walker, {9});
  must(run(150));
  EXPECT_EQ(world_of(watcher).entities.count, 1U);
  EXPECT_EQ(world_of(room).entities.count, 2U);
}

TEST_F(Play, AShotSeesOthersWhereTheShooterDidAndItsMessageIsPrivate) {
  host();
  const netcore_handle runner = join(NETCORE_MODE_FRAME), shooter = join(NETCORE_MODE_FRAME);
  const netcore_link_conditions slow{.round_trip = 0.2};
  must(netcore_client_set_link(shooter, &slow));
  hold(runner, {5});
  must(run(400));
  const int seen = hunter(shooter, 0, NETCORE_WHICH_VIEW).x >> 16, present = hunter(room, 0).x >> 16;
  hold(shooter, {.jump = 1});  // An input carries the moment of the picture.
  shoot(shooter, {1});
  must(run(100));
  std::int32_t sum = 0;
  EXPECT_EQ(netcore_poll_event(runner, &sum, nullptr), NETCORE_NONE);
  must(netcore_poll_event(shooter, &sum, nullptr));
  EXPECT_NEAR(sum, seen, 10);
  EXPECT_LT(sum, present);
  EXPECT_TRUE(next_notice(shooter, NETCORE_NOTICE_COMMAND_DONE).applied);
}

TEST_F(Play, ADesyncIsNamedByItsFieldAndRepaired) {
  host();
  const netcore_handle client = join(NETCORE_MODE_FRAME);
  must(run(100));
  must(netcore_client_corrupt_world(client));
  must(run(400));
  EXPECT_THAT(next_notice(client, NETCORE_NOTICE_DESYNC).text, testing::HasSubstr("entity 1.1 x: "));
  EXPECT_EQ(stats_of(client).desyncs, 1U);
  EXPECT_EQ(hunter(client, 0).x, 0);
}

TEST_F(Play, TokensGiveTheSeatsToAnotherClient) {
  host();
  auto options = defaults(netcore_default_client_options);
  auto where = defaults(netcore_default_join_options);
  options.network = network;
  where.names = "left\nright";
  clients = {make(netcore_client_create, game, &options, &where)};
  must(run(100));
  must(netcore_client_tokens(clients[0], &where.tokens));
  clients.push_back(make(netcore_client_create, game, &options, &where));
  must(run(100));
  std::uint32_t player = 0;
  must(netcore_client_player(clients[1], 1, &player));
  EXPECT_EQ(player, 2U);
  EXPECT_STREQ(world_of(room).players[1].name, "right");
  EXPECT_EQ(next_notice(clients[0], NETCORE_NOTICE_OUT).reason, NETCORE_REASON_REPLACED);
}

TEST_F(Play, TheServersProgramListsSwitchesAndKicks) {
  host();
  const netcore_handle client = join(NETCORE_MODE_FRAME);
  must(run(100));
  must(netcore_client_list_lobbies(client));
  must(netcore_switch_everyone(make(netcore_room_find, server, game, "main"), NETCORE_MODE_STATE));
  must(run(100));
  EXPECT_EQ(stats_of(client).main_feed, NETCORE_MODE_STATE);
  next_notice(client, NETCORE_NOTICE_LOBBIES);
  netcore_room_listing listing{sizeof listing};
  must(netcore_list_room(client, 0, &listing));
  EXPECT_STREQ(listing.name, "default/main");
  EXPECT_EQ(netcore_list_room(client, 1, &listing), NETCORE_NONE);

  must(netcore_kick(room, 1, "enough"));
  must(run(50));
  EXPECT_THAT(next_notice(client, NETCORE_NOTICE_OUT).text, testing::HasSubstr("enough"));
  netcore_player player{};
  netcore_entities owned{};
  must(netcore_room_poll_leaver(room, &player, &owned));
  ASSERT_EQ(owned.count, 1U);
  EXPECT_EQ(static_cast<const PlainEntity*>(owned.values)->gold, 12);
}

TEST_F(Play, TheRulesCloseTheDoorAndFinish) {
  netcore_rules rules = plain.rules();
  rules.step = [](void*, const netcore_world* world, const netcore_frame*) {
    return world->tick < 30 ? netcore_set_joinable(world->step, false) : netcore_finish(world->step);
  };
  game = make_game(rules);
  host();
  must(run(20));
  const netcore_handle late = join(NETCORE_MODE_STATE);
  must(run(150));
  EXPECT_EQ(next_notice(late, NETCORE_NOTICE_OUT).reason, NETCORE_REASON_NOT_JOINABLE);
  EXPECT_TRUE(world_of(room).finished);
  EXPECT_EQ(world_of(room).tick, 30);
}

TEST_F(Play, AGuestJoinsByTheHostsCode) {
  netcore::RendezvousServer rendezvous{netcore::open_udp(netcore::resolve("127.0.0.1:0"))};
  const std::string place = to_string(rendezvous.address());
  auto hosting = defaults(netcore_default_server_options);
  hosting.bind = "127.0.0.1";
  hosting.port = 0;
  hosting.rendezvous = place.c_str();
  server = make(netcore_server_create, &hosting);
  must(netcore_server_host(server, game, nullptr, nullptr, nullptr));

  netcore_handle guest = 0;
  for (int turn = 0; turn < 4000 && (guest == 0 || stats_of(guest).status != NETCORE_STATUS_PLAYING); ++turn) {
    rendezvous.update(netcore::now());
    must(netcore_wait(server, 5));
    must(netcore_update(server, netcore_now()));
    if (guest != 0) must(netcore_update(guest, netcore_now()));
    netcore_server_event event{sizeof event};
    if (netcore_server_poll(server, &event) != NETCORE_OK || event.kind != NETCORE_SERVER_JOIN_CODE) continue;
    auto joining = defaults(netcore_default_client_options);
    const auto where = defaults(netcore_default_join_options);
    joining.rendezvous = place.c_str();
    joining.code = event.text;
    guest = make(netcore_client_create, game, &joining, &where);
  }
  EXPECT_EQ(stats_of(guest).status, NETCORE_STATUS_PLAYING);
}

TEST_F(Play, DiscoveryGivesAServersInvite) {
  if (!test_support::NetworkNamespace::available()) GTEST_SKIP() << "it needs a network namespace";
  const test_support::NetworkNamespace alone;
  auto options = defaults(netcore_default_server_options);
  options.bind = "127.0.0.1";
  options.name = "attic";
  options.discoverable = true;
  server = make(netcore_server_create, &options);
  must(netcore_server_host(server, game, nullptr, nullptr, nullptr));
  const netcore_handle search = make(netcore_discovery_create);
  netcore_found_server found{sizeof found};
  for (int turn = 0; turn < 1000 && netcore_discovery_server(search, 0, &found) == NETCORE_NONE; ++turn) {
    must(netcore_update(search, netcore_now()));
    must(netcore_wait(server, 10));
    must(netcore_update(server, netcore_now()));
  }
  const char* invite = nullptr;
  must(netcore_server_invite(server, nullptr, &invite));
  EXPECT_STREQ(found.name, "attic");
  EXPECT_STREQ(found.invite, invite);
}

}  // namespace
}  // namespace c_api_test
