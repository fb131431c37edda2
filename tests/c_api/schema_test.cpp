#include <netcore/replay.hpp>

#include "c_match.hpp"
#include "support/data_dir.hpp"
#include "support/files.hpp"

namespace c_api_test {
namespace {

using Schema = CMatch;

TEST_F(Schema, EveryTypeOfFieldPacksAsInCpp) {
  std::uint32_t expected = 2'166'136'261;
  for (const std::byte byte : netcore::to_bytes(Sample{})) {
    expected = (expected ^ std::to_integer<std::uint32_t>(byte)) * 16'777'619;
  }
  host();
  std::uint32_t checksum = 0;
  must(netcore_checksum(room, &checksum));
  EXPECT_EQ(checksum, expected);
  EXPECT_EQ(expected, 1630227523U);  // The tests of each binding expect this too.
}

TEST_F(Schema, CppReplaysAMatchOfTheCApiToTheSameHashes) {
  const test_support::TempDir folder;
  host(folder.path());
  const netcore_link_conditions slow{.round_trip = 0.1, .loss = 0.05};
  for (const netcore_mode mode : {NETCORE_MODE_FRAME, NETCORE_MODE_STATE})
    must(netcore_client_set_link(join(mode), &slow));
  must(run(200));
  netcore::Dice dice{1};
  for (std::uint8_t turn = 0; turn < 40; ++turn) {
    for (const netcore_handle client : clients) hold(client, {static_cast<std::int8_t>(dice.between(-9, 9)), turn});
    must(run(5));
    shoot(clients[turn % 2], {dice.between(10, 15)});
    must(run(5));
  }
  must(netcore_client_leave(clients[0]));
  must(run(200));
  test_support::replays_in(folder.path(), [&] { must(netcore_update(server, now)); });
  const std::int64_t last = world_of(room).tick;
  must(netcore_server_stop(server, nullptr));
  must(netcore_destroy(server));

  const std::string path = test_support::replays_in(folder.path()).at(0);
  const netcore::Comparison typed = netcore::Replay<Hunt>{path}.verify();
  EXPECT_GT(typed.compared, 5);
  EXPECT_FALSE(typed.divergence);

  const netcore_handle replay = make(netcore_replay_open, game, path.c_str());
  netcore_comparison comparison{sizeof comparison};
  must(netcore_replay_verify(replay, &comparison));
  EXPECT_EQ(comparison.compared, typed.compared);
  EXPECT_FALSE(comparison.diverged);
  int messages = 0;
  while (netcore_replay_step(replay) == NETCORE_OK) {
    for (std::int32_t sum = 0; netcore_poll_event(replay, &sum, nullptr) == NETCORE_OK;) ++messages;
  }
  EXPECT_GT(messages, 20);
  EXPECT_EQ(world_of(replay).tick, last);
  must(netcore_replay_seek(replay, 30));
  EXPECT_EQ(world_of(replay).tick, 30);

  netcore_rules changed = plain.rules();
  changed.referee = nullptr;
  must(netcore_replay_verify(make(netcore_replay_open, make_game(changed), path.c_str()), &comparison));
  EXPECT_TRUE(comparison.diverged);
}

TEST_F(Schema, AClientOfTheCApiJoinsACppServerOverUdp) {
  netcore::Server typed{{.bind = "127.0.0.1", .port = 0}};
  typed.host(Hunt{}, {5});
  const std::string invite = to_string(typed.invite());
  auto options = defaults(netcore_default_client_options);
  const auto where = defaults(netcore_default_join_options);
  options.address = invite.c_str();
  options.simulated_link = true;
  const netcore_handle client = make(netcore_client_create, game, &options, &where);
  const netcore::Time deadline = netcore::now() + std::chrono::seconds{20};
  while (netcore::now() < deadline &&
         (stats_of(client).status != NETCORE_STATUS_PLAYING || world_of(client).entities.count == 0)) {
    typed.update(netcore::now());
    must(netcore_update(client, netcore_now()));
    must(netcore_wait(client, 5));
  }
  EXPECT_EQ(hunter(client, 0).gold, 5);
  EXPECT_STREQ(static_cast<const PlainSample*>(world_of(client).shared)->text, "h\xc3\xa9llo");
}

TEST_F(Schema, AnotherOneIsRefusedAtTheJoinByItsField) {
  netcore_rules other = plain.rules();
  std::vector fields(other.input.fields, other.input.fields + other.input.field_count);
  fields[0].high = 8;
  other.input.fields = fields.data();
  host();
  const netcore_handle client = join(NETCORE_MODE_FRAME, make_game(other));
  must(run(100));
  const netcore_notice out = next_notice(client, NETCORE_NOTICE_OUT);
  EXPECT_EQ(out.reason, NETCORE_REASON_VERSION_MISMATCH);
  EXPECT_THAT(out.text, testing::HasSubstr("Input field pace"));
}

TEST_F(Schema, ABadOneIsRefusedByItsField) {
  const netcore_field byte{"one", NETCORE_FIELD_UINT, 0, 1};
  const std::pair<std::vector<netcore_field>, const char*> cases[] = {
      {{{"far", NETCORE_FIELD_INT, 6, 4}}, "\"far\": it reaches past the end"},
      {{{"huge", NETCORE_FIELD_TEXT, UINT32_MAX, UINT32_MAX}}, "reaches past the end"},
      {{byte, {"two", NETCORE_FIELD_INT, 0, 4}}, "\"two\": it overlaps"},
      {{{"odd", NETCORE_FIELD_INT, 0, 3}}, "cannot be 3 bytes long"},
      {{{"wide", NETCORE_FIELD_RANGED, 0, 1, 0, -1, 200}}, "range does not fit"},
      {{{"bare", NETCORE_FIELD_RANGED, 0, 1}}, "no range"},
      {{{"fine", NETCORE_FIELD_QUANTIZED, 0, 4, 1'000'000, 0, 5000}}, "do not fit 32 bits"},
      {{{"what", 99, 0, 1}}, "99 is no type"},
      {{{nullptr, NETCORE_FIELD_BOOL, 0, 1}}, "no name"},
      {{byte, {"late", NETCORE_FIELD_KIND, 1, 1, 0, 0, 1}}, "must be first"},
      {{{"lost", NETCORE_FIELD_BOOL, 0, 1, 0, 0, 0, 2}}, "kind that the type does not have"},
      {{{"list", NETCORE_FIELD_LIST, 7, 1, 0, 0, 3, 0, 2, 1}, byte}, "fewer fields follow"},
      {{{"list", NETCORE_FIELD_LIST, 7, 1, 0, 0, 3, 0, 1, 4}, byte}, "reaches past the end"}};
  for (const auto& [fields, cause] : cases) {
    netcore_rules rules = plain.rules();
    rules.command = {8, static_cast<std::uint32_t>(fields.size()), fields.data()};
    netcore_handle made = 1;
    EXPECT_THAT(netcore_game_create(&rules, &made), FailsWith(NETCORE_BAD_ARGUMENT, cause));
    EXPECT_EQ(made, 0U);
  }
  EXPECT_EQ(plain.releases, 0);
}

TEST_F(Schema, AValueThatDoesNotFitItsFieldIsRefused) {
  netcore_rules rules = plain.rules();
  rules.command = rules.shared;
  game = make_game(rules);
  host();
  const auto submit = [&](const auto& spoil) {
    PlainSample sample = *static_cast<const PlainSample*>(rules.shared.blank);
    spoil(sample);
    return netcore_room_submit(room, &sample);
  };
  EXPECT_THAT(submit([](PlainSample& it) { it.ranged = 6; }), FailsWith(NETCORE_BAD_ARGUMENT, "ranged holds 6"));
  EXPECT_THAT(submit([](PlainSample& it) { it.count = 4; }), FailsWith(NETCORE_BAD_ARGUMENT, "cards counts 4"));
  EXPECT_THAT(submit([](PlainSample& it) { it.cards[1] = {101}; }), FailsWith(NETCORE_BAD_ARGUMENT, "cards[1].value"));
  EXPECT_THAT(submit([](PlainSample& it) { it.text[6] = it.text[7] = 'a'; }),
              FailsWith(NETCORE_BAD_ARGUMENT, "no terminator"));
}

// C++ has no bound on these, so its worlds can hold what a struct cannot.
TEST_F(Schema, ATextOrAListThatArrivesTooLongIsRefused) {
  host();
  for (const bool text : {true, false}) {
    netcore::Server typed{{.bind = "127.0.0.1", .port = 0}};
    typed.host(Hunt{});
    const auto source = typed.open_room<Hunt>("main");
    Sample& shared = const_cast<Sample&>(source.world().shared);
    text ? shared.text.resize(8, 'a') : shared.cards.resize(4);
    const netcore::Bytes saved = source.save();
    netcore_handle opened = 0;
    EXPECT_THAT(netcore_room_open(server, game, "copy", nullptr, nullptr, saved.data(),
                                  static_cast<std::uint32_t>(saved.size()), &opened),
                FailsWith(NETCORE_BAD_DATA, "longer than its field"));
  }
}

}  // namespace
}  // namespace c_api_test
