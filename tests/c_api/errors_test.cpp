#include "c_match.hpp"

namespace c_api_test {
namespace {

using Errors = CMatch;

TEST_F(Errors, ANullStaleOrWrongHandleIsACode) {
  host();
  const netcore_handle client = join(NETCORE_MODE_FRAME);
  must(run(50));
  EXPECT_THAT(netcore_client_leave(0), FailsWith(NETCORE_BAD_HANDLE, "is 0"));
  EXPECT_THAT(netcore_client_leave(server), FailsWith(NETCORE_BAD_HANDLE, "is not a client"));
  EXPECT_THAT(netcore_update(room, now), FailsWith(NETCORE_BAD_HANDLE, "is not a client, a server or a discovery"));
  EXPECT_THAT(netcore_finish(plain.last_step), FailsWith(NETCORE_BAD_HANDLE, "only by the step"));
  EXPECT_THAT(netcore_finish(0), FailsWith(NETCORE_BAD_HANDLE, "only by the step"));
  must(netcore_destroy(client));
  join(NETCORE_MODE_FRAME);
  EXPECT_THAT(netcore_client_leave(client), FailsWith(NETCORE_BAD_HANDLE, "was destroyed"));
  EXPECT_EQ(netcore_destroy(client), NETCORE_BAD_HANDLE);
}

TEST_F(Errors, ABadArgumentIsNamed) {
  host();
  const netcore_handle client = join(NETCORE_MODE_FRAME);
  const PlainInput input{};
  const netcore_link_conditions backwards{.round_trip = -1};
  netcore_handle made = 0;
  EXPECT_THAT(netcore_client_set_input(client, 0, nullptr), FailsWith(NETCORE_BAD_ARGUMENT, "is null"));
  EXPECT_EQ(netcore_client_set_input(client, 4, &input), NETCORE_BAD_ARGUMENT);
  EXPECT_THAT(netcore_client_set_mode(client, 9), FailsWith(NETCORE_BAD_ARGUMENT, "9 is no mode"));
  EXPECT_THAT(netcore_client_set_link(client, &backwards), FailsWith(NETCORE_BAD_ARGUMENT, "round_trip"));
  EXPECT_THAT(netcore_client_create(game, nullptr, nullptr, &made), FailsWith(NETCORE_BAD_ARGUMENT, "options is null"));
  EXPECT_THAT(netcore_replay_open(game, "no-such.replay", &made), FailsWith(NETCORE_BAD_DATA, "no-such.replay"));
  EXPECT_EQ(netcore_room_find(server, game, "nowhere", &made), NETCORE_NONE);
}

TEST_F(Errors, AStructOfAnEarlierReleaseIsNeitherReadNorWrittenPastItsSize) {
  netcore_server_options old{.struct_size = offsetof(netcore_server_options, max_players), .max_players = -1};
  must(netcore_default_server_options(&old));
  EXPECT_EQ(old.max_players, -1);
  old.network = network;
  make(netcore_server_create, &old);
  for (const std::uint32_t size : {0U, std::uint32_t{sizeof old + 8}}) {
    old.struct_size = size;
    EXPECT_THAT(netcore_default_server_options(&old), FailsWith(NETCORE_BAD_ARGUMENT, "struct_size"));
  }
}

struct BrokenHook : CMatch, testing::WithParamInterface<std::string> {};

TEST_P(BrokenHook, FailsTheCallThatRanItAndTheServerGoesOn) {
  host();
  const netcore_handle client = join(NETCORE_MODE_STATE);
  must(run(100));
  hold(client, {1});
  shoot(client, {1});
  plain.broken = GetParam();
  EXPECT_THAT(run(100), FailsWith(NETCORE_CALLBACK_FAILED, GetParam() + " failed: it is broken"));
  plain.broken.clear();
  EXPECT_EQ(run(100), NETCORE_OK);
}

INSTANTIATE_TEST_SUITE_P(Errors, BrokenHook,
                         testing::Values("step", "referee", "valid", "allows", "presence", "can_be_hit"));

TEST_F(Errors, AFailedRefereeClosesItsRoomWithItsText) {
  host();
  const netcore_handle client = join(NETCORE_MODE_STATE);
  must(run(100));
  plain.broken = "referee";
  EXPECT_EQ(run(100), NETCORE_CALLBACK_FAILED);
  must(run(100));
  const netcore_notice out = next_notice(client, NETCORE_NOTICE_OUT);
  EXPECT_EQ(out.reason, NETCORE_REASON_ROOM_FAILED);
  EXPECT_THAT(out.text, testing::HasSubstr("it is broken"));
}

TEST_F(Errors, AClientWhoseStepFailsTooStillHearsThatItsRoomHasClosed) {
  host();
  const netcore_handle client = join(NETCORE_MODE_FRAME);
  must(run(100));
  clients.clear();  // It falls behind, so that frames and the goodbye come in one update.
  must(run(20));
  plain.broken = "step";
  EXPECT_EQ(run(20), NETCORE_CALLBACK_FAILED);
  must(run(5));
  clients.push_back(client);
  EXPECT_EQ(run(20), NETCORE_CALLBACK_FAILED);
  EXPECT_EQ(next_notice(client, NETCORE_NOTICE_OUT).reason, NETCORE_REASON_ROOM_FAILED);
}

TEST_F(Errors, ACallbackCannotReenterButMayDestroyItsServer) {
  host();
  plain.in_referee = [this] {
    EXPECT_THAT(netcore_update(server, now), FailsWith(NETCORE_WRONG_STATE, "callback"));
    EXPECT_EQ(netcore_destroy(server), NETCORE_OK);
  };
  EXPECT_EQ(run(50), NETCORE_BAD_HANDLE);
}

TEST_F(Errors, APrivateEventMustBeDeclared) {
  netcore_rules rules = plain.rules();
  rules.private_events = false;
  game = make_game(rules);
  host();
  const Card shot{};
  must(netcore_room_submit(room, &shot));
  EXPECT_THAT(run(20), FailsWith(NETCORE_CALLBACK_FAILED, "must declare private events"));
}

TEST_F(Errors, AGameIsReleasedOnceNothingUsesIt) {
  host();
  must(netcore_destroy(game));
  must(run(20));
  must(netcore_destroy(server));
  EXPECT_EQ(plain.releases, 0);
  EXPECT_GT(world_of(room).tick, 0);
  must(netcore_destroy(room));
  EXPECT_EQ(plain.releases, 1);
}

}  // namespace
}  // namespace c_api_test
