// What a client is told when it asks for too much.
#include "rooms.hpp"

namespace server_test {
namespace {

using RoomLimits = Rooms;

TEST_F(RoomLimits, FullRoomsAndServersSaySo) {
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

TEST_F(RoomLimits, BadNamesAndWishesAreRefusedWithTheirCause) {
  expect_out(join({.names = {std::string(65, 'n')}}), Reason::bad_request, "at most 64 bytes");
  expect_out(join({.names = {"two\nlines"}}), Reason::bad_request, "control characters");
  expect_out(join({.room = "default/a/b"}), Reason::bad_request, "'/'");
  expect_out(join({.wishes = {.tick_rate = 9}}), Reason::bad_request, "from 10 to 240");
  expect_out(join({.wishes = {.tick_rate = 60}}), Reason::over_limit, "tick faster");
  expect_out(join({.wishes = {.input_wait = 1s}}), Reason::over_limit, "wait longer");
  EXPECT_EQ(match->server().stats().rooms, 0);
  expect_in(join({.room = "房间", .names = {"玩家一"}}), "default/房间");
}

TEST_F(RoomLimits, OneAddressCannotTakeAllSeatsOrAllRooms) {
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

TEST_F(RoomLimits, OnlyAClientInNoRoomIsEndedForIdling) {
  start({.server = {.limits = {.idle_timeout = 5s}}});
  const AnyClient& player = join();
  const AnyClient& idler = connect(std::nullopt);
  match->run(6s);
  expect_out(idler, Reason::over_limit, "in no room");
  expect_in(player, "default/main");
}

TEST_F(RoomLimits, ARelayRoomsHistoryIsRationedToo) {
  start({.server = {.limits = {.history_per_minute = 2}}, .relay = true});
  AnyClient& client = join();
  for (const char* room : {"a", "b"}) {
    expect_in(client, client.room().name);
    client.join({.room = room, .settings = to_bytes(None{})});
    match->run(1s);
  }
  expect_out(client, Reason::over_limit, "history too often");
}

TEST_F(RoomLimits, AFloodOfRequestsEndsOnlyItsOwnConnection) {
  const AnyClient& bystander = join();
  AnyClient& flooder = join();
  for (int request = 0; request < 200; ++request) flooder.list_lobbies();
  match->run(1s);
  expect_out(flooder, Reason::over_limit, "30 requests a second");
  expect_in(bystander, "default/main");
}

TEST_F(RoomLimits, ABurstOfCommandsIsPacedByTheClientAndNoneIsLost) {
  Client<Tally>& client = join();
  EXPECT_THROW(client.send(std::string(5000, 'x')), std::length_error);
  for (int command = 0; command < 500; ++command) client.send("");
  match->run(10s);
  EXPECT_EQ(std::ranges::count(match->notices<notice::CommandDone>(0), true, &notice::CommandDone::applied), 500);
}

TEST_F(RoomLimits, ReliableLiveTrafficThatStallsDoesNotOverflowTheSendQueue) {
  start({.lobby = {.rooms = {.tick_rate = 60}}, .server = {.limits = {.send_queue = 16384}}});
  Client<Tally>& client = join();
  client.set_tuning({.reliable_live = true});
  match->run(500ms);
  // Each packet repeats this frame until it is acknowledged: 50 of them would be twice the queue.
  match->cut_link(0, 900ms);
  match->room().submit(std::string(700, 'x'));
  match->run(5s);
  expect_in(client, "default/main");
  EXPECT_THAT(match->server().stats().refusals, ::testing::IsEmpty());
}

TEST_F(RoomLimits, AMessageOverTheLimitIsRefusedWithItsSize) {
  start({.server = {.limits = {.message_size = 1000}}});
  expect_out(join({.ticket = std::string(1000, 't')}), Reason::over_limit, "limit of 1000");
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
}  // namespace server_test
