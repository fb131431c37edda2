// The parts of the API that need no match.
#include <gmock/gmock.h>

#include <array>
#include <optional>
#include <variant>

#include <netcore/planner.hpp>

#include "mine.hpp"

namespace release {
namespace {

template <class Enum>
std::string names_of(std::initializer_list<Enum> values) {
  std::string names;
  for (const Enum value : values) names.append(name_of(value)).append(" ");
  return names;
}

TEST(ReleasedValues, IdsAndTicks) {
  static_assert(Tick{5} + 2 - 1 == Tick{.value = 6} && Tick{5} - Tick{2} == 3 && Tick{1} < Tick{2});
  static_assert(PlayerId{.value = 1} && !PlayerId{} && miner_of(PlayerId{1}) < miner_of(PlayerId{2}));
  static_assert(mode_of(Feed::state) == Mode::state && includes(Mode::both, Feed::frame));
  static_assert(Audience::nearby < Audience::everyone && Audience::team < Audience::owner &&
                Audience::owner < Audience::nobody);
  static_assert(std::is_same_v<decltype(now()), Time> && std::is_same_v<Duration, std::chrono::nanoseconds>);
  EXPECT_EQ((Player{.id = PlayerId{1}, .name = "a", .connected = true}), (Player{PlayerId{1}, "a"}));
}

TEST(ReleasedValues, NamesThatLogsAndMetricsShow) {
  EXPECT_EQ(names_of({Mode::frame, Mode::state, Mode::both}) + names_of({Feed::frame, Feed::state}),
            "frame state both frame state ");
  using enum Reason;
  EXPECT_EQ(
      names_of({left,       no_answer,    link_lost,   untrusted,    version_mismatch, wrong_password, server_full,
                room_full,  not_joinable, room_closed, no_such_room, room_exists,      mode_forbidden, bad_request,
                over_limit, refused,      kicked,      replaced,     finished,         room_failed,    server_stopped}),
      "left no_answer link_lost untrusted version_mismatch wrong_password server_full room_full not_joinable "
      "room_closed "
      "no_such_room room_exists mode_forbidden bad_request over_limit refused kicked replaced finished "
      "room_failed server_stopped ");
  using Kind = ServerEvent::Kind;
  EXPECT_EQ(names_of({Kind::room_opened, Kind::room_resumed, Kind::room_finished, Kind::room_closed,
                      Kind::join_requested, Kind::player_joined, Kind::player_dropped, Kind::player_returned,
                      Kind::player_left, Kind::refused, Kind::desync, Kind::warning}),
            "room_opened room_resumed room_finished room_closed join_requested player_joined player_dropped "
            "player_returned player_left refused desync warning ");
  EXPECT_EQ(to_string(Difference{.part = "shared", .field = "luck", .ours = "1", .theirs = "2"}),
            "shared luck: 1 against 2");
}

TEST(ReleasedValues, Defaults) {
  const ClientOptions client;
  EXPECT_EQ(std::tuple(client.address, client.mode, client.join->room, client.encrypt, client.tuning.predict),
            std::tuple("127.0.0.1", Mode::automatic, "main", true, true));
  const ServerOptions server;
  EXPECT_EQ(std::tuple(resolve(server.bind).is_any(), server.port, server.encrypt, server.discoverable),
            std::tuple(true, 7777, true, false));
  const LobbyOptions lobby;
  EXPECT_EQ(std::tuple(lobby.name, lobby.rooms.tick_rate, lobby.rooms.size, lobby.rooms.modes),
            std::tuple("default", 20, 32, Mode::automatic));
}

TEST(ReleasedValues, LimitsOnlyGrow) {
  static_assert(min_tick_rate <= 10 && max_tick_rate >= 60 && max_room_size >= 1000 && max_local_seats >= 4);
  static_assert(max_input_size >= 128 && max_command_size >= 8192 && max_world_size >= 1 << 24);
  static_assert(max_live_size >= 1170 && max_reliable_size >= 16384);
  EXPECT_EQ(resolve("127.0.0.1"), (Address{.host = 0x7f000001, .port = default_port}));
  EXPECT_EQ(to_string(resolve("10.0.0.2", 9)), "10.0.0.2:9");
  EXPECT_TRUE(resolve("127.0.0.2:1").is_loopback());
}

// Replays hold only inputs, so these results are part of their format.
TEST(ReleasedValues, FixedPointGivesTheSameBits) {
  Fixed sum{1};
  sum += Fixed::ratio(1, 2);
  sum -= Fixed::from_raw(Fixed::scale / 4);
  sum *= Fixed::from_double(2.0);
  sum /= Fixed{5};
  EXPECT_EQ(sum.raw(), 1 << (Fixed::fraction_bits - 1));
  EXPECT_EQ(std::tuple(sum.floor(), sum.round(), sum.to_float(), sum.to_double()), std::tuple(0, 1, 0.5F, 0.5));
  EXPECT_EQ(abs(-(2 * sum * 3 / 6)), sum);
  EXPECT_EQ(Fixed::highest() + sum, Fixed::highest());
  EXPECT_EQ(Fixed::lowest() - sum, Fixed::lowest());

  const Vec2 side{.x = Fixed{3}, .y = Fixed{4}};
  Vec2 there = sum * side;
  there += side * sum;
  there -= -side / Fixed{1} + side - side;
  EXPECT_EQ(there, side + side);
  EXPECT_EQ(std::tuple(length(side), dot(side, there), cross(side, there)), std::tuple(Fixed{5}, Fixed{50}, Fixed{}));
  EXPECT_TRUE(within(side, there, Fixed{5}));

  const Fixed one{1};
  EXPECT_THAT((std::array{sqrt(Fixed{2}).raw(), sin(one).raw(), cos(one).raw(), atan2(one, one).raw(),
                          Fixed::pi().raw(), normalized(side).x.raw(), unit_vector(one).y.raw()}),
              ::testing::ElementsAre(92681, 55147, 35409, 51472, 205887, 39322, 55147));
}

TEST(ReleasedValues, DiceGiveTheSameRolls) {
  Dice dice{0};
  EXPECT_EQ(dice.next(), 0xe220a8397b1dcdafU);
  EXPECT_EQ(dice.between(0, 999), 700);
  EXPECT_TRUE(dice.one_in(1));
  EXPECT_EQ(Dice{1}.keyed(2).next(), 15201566595796281265U);
}

struct Plain {
  std::uint16_t number = 0;
};

struct Keepsake {
  int ranged = 0;
  std::int64_t whole = 0;
  double real = 0;
  Vec2 place;
  Presses presses;
  Tick tick;
  EntityId entity;
  std::vector<std::string> words;
  std::optional<bool> flag;
  std::variant<None, float> choice;
  Plain plain;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(field("ranged", ranged, -3, 3), field("whole", whole), real, place, presses, tick, entity, words, flag,
            choice, raw_bytes(plain));
  }
};

// Games store what `to_bytes` gives.
TEST(ReleasedValues, PackedValuesKeepTheirBytes) {
  Keepsake keepsake{-2,   -70000, 0.25, {Fixed{1}, Fixed{-2}}, {}, Tick{9}, miner_of(PlayerId{3}), {"ore", "矿"},
                    true, 1.5F,   {513}};
  for (int press = 0; press < Presses::cycle + 2; ++press) keepsake.presses.press();
  const Bytes bytes = to_bytes(keepsake);
  std::string hex;
  for (const std::byte byte : bytes) {
    for (const int shift : {4, 0})
      hex += std::string_view{"0123456789abcdef"}.at(std::to_integer<std::size_t>(byte >> shift) & 15U);
  }
  EXPECT_EQ(hex, "81f32d02000000000000fa47020020fdff171697f99b5c999f7ffe2e0000e09f0001");

  const auto loaded = from_bytes<Keepsake>(ByteView{bytes});
  EXPECT_EQ(to_bytes(loaded), bytes);
  EXPECT_EQ(loaded.presses.since({}), 2);
  EXPECT_THROW(from_bytes<Keepsake>({}), DecodeError);
}

TEST(ReleasedValues, Text) {
  EXPECT_EQ(printable_character_size("矿a"), 3U);
  EXPECT_FALSE(is_printable("a\n"));
  EXPECT_EQ(printable("a\n"), "a\\x0a");
  EXPECT_EQ(shortened("a矿", 3), "a");
}

TEST(ReleasedValues, ThePlanner) {
  const CapacityPlan plan = plan_capacity(Workload{.input_bytes = 5,
                                                   .players = 10,
                                                   .tick_rate = 20,
                                                   .rooms = 100,
                                                   .lobbies = 10,
                                                   .round_trip = 50ms,
                                                   .changes_per_second = 3,
                                                   .in_sight = 8,
                                                   .delta_bytes = 9,
                                                   .encrypt = false});
  const Bandwidth textbook = plan.textbook;
  EXPECT_EQ(std::tuple(plan.players, textbook.megabytes_per_second(), textbook.megabits_per_second()),
            std::tuple(10'000, 1.0, 8.0));
  const Estimate& both = plan.of(Mode::both);
  const Duplex total = both.total;
  EXPECT_DOUBLE_EQ(total.up.bytes_per_second, plan.both.player.up.bytes_per_second * 10'000);
  EXPECT_GT(total.down.bytes_per_second,
            std::max(plan.frame.total.down.bytes_per_second, plan.state.total.down.bytes_per_second));
}

}  // namespace
}  // namespace release
