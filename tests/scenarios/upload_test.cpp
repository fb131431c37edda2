// What a client sends when its input changes on every tick.
#include <cmath>

#include "dots.hpp"

namespace scenario {
namespace {

// Plain floats, as an author who has given no thought to bytes would write it.
struct TwinStick {
  static constexpr GameId id{"twin-stick", 1};

  struct Input {
    float x = 0;
    float y = 0;
    float aim = 0;
    Presses fire;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(x, y, aim, fire);
    }
  };

  using Entity = Dot;

  static void step(World<TwinStick>& /*world*/, const Frame<TwinStick>& /*frame*/) {}
};

struct Upload {
  double bytes_per_second = 0;
  double late_share = 0;
};

Upload measure_upload(LinkConditions link, Duration duration, MatchOptions options = {}) {
  options.players = 1;
  options.link = link;
  options.lobby.rooms.tick_rate = 60;
  options.encrypt = true;
  Match<TwinStick> match{options};
  match.drive([&](std::size_t /*index*/, Client<TwinStick>& client) {
    const float seconds = std::chrono::duration<float>{match.elapsed()}.count();
    client.set_input({std::sin(3 * seconds), std::cos(2 * seconds), 3 * std::sin(5 * seconds)});
  });
  match.run(10s);
  const ClientStats before = match.client(0).stats();
  match.run(duration);
  const ClientStats& after = match.client(0).stats();

  const auto expected = static_cast<double>(after.inputs_expected - before.inputs_expected);
  const double seconds = std::chrono::duration<double>{duration}.count();
  EXPECT_NEAR(expected, 60 * seconds, 120);
  return {static_cast<double>(after.traffic.bytes_sent - before.traffic.bytes_sent) / seconds,
          static_cast<double>(after.inputs_late - before.inputs_late) / expected};
}

TEST(Upload, StaysSmallWithHeadersAndEncryption) {
  for (const bool relay : {false, true}) {
    const Upload upload = measure_upload(LinkConditions::even(200ms, 0.05, 10ms), 20s, {.relay = relay});
    EXPECT_LE(upload.bytes_per_second, 6500) << "relay: " << relay;
  }
}

TEST(Upload, DoesNotGrowWithTheRoundTrip) {
  const Upload nearby = measure_upload(LinkConditions::even(20ms), 10s);
  const Upload distant = measure_upload(LinkConditions::even(400ms), 10s);
  EXPECT_LT(distant.bytes_per_second, 1.05 * nearby.bytes_per_second);
  EXPECT_EQ(distant.late_share, 0);
}

// The clock's margin aims at half a percent.
TEST(Upload, RepeatsEnoughForTheLoss) {
  for (const double loss : {0.02, 0.05, 0.2}) {
    EXPECT_LT(measure_upload(LinkConditions::even(200ms, loss), 40s).late_share, 0.005) << loss;
  }
}

// Each frame would be repeated for a round trip, which is several times what the link carries.
TEST(ThinLink, CarriesTheFrameFeedOfManyBusyPlayers) {
  Match<TwinStick> match{{.players = 8,
                          .mode = Mode::frame,
                          .link = fair_link,
                          .tuning = {.predict = false},
                          .lobby = {.rooms = {.tick_rate = 60}},
                          .picture = 16ms}};
  match.drive([&](std::size_t index, Client<TwinStick>& client) {
    const float phase = std::chrono::duration<float>{match.elapsed()}.count() + static_cast<float>(index);
    client.set_input({std::sin(phase), std::cos(phase), phase});
  });
  LinkConditions thin = fair_link;
  thin.down.bytes_per_second = 16'000;
  match.set_link(0, thin);
  match.run(8s);

  for (int look = 0; look < 12; ++look) {
    match.run(250ms);
    EXPECT_LT(match.world().tick() - match.client(0).confirmed()->tick(), 18);
    EXPECT_LT(match.client(0).stats().round_trip, 200ms);
  }
}

IN_EACH_FEED(FastRooms);

TEST_P(FastRooms, TakeInputsInTimeFromAGameThatDrawsLessOftenThanTheyTick) {
  for (const auto& [tick_rate, picture] : {std::pair{64, 16ms}, {128, 16ms}, {240, 16ms}, {240, 2ms}}) {
    DotMatch match{{.mode = GetParam(),
                    .link = LinkConditions::even(100ms, 0.02, 5ms),
                    .lobby = {.rooms = {.tick_rate = tick_rate}},
                    .picture = picture}};
    match.run(4s);
    const ClientStats before = match.client(0).stats();
    const double from = match.dot(0).x.to_double();
    match.keys(0).move = 1;
    match.run(1s);
    match.keys(0).move = 0;
    match.run(5s);

    const ClientStats& after = match.client(0).stats();
    EXPECT_NEAR(match.dot(0).x.to_double() - from, Dots::speed, 0.15) << tick_rate;
    EXPECT_LT(after.inputs_late - before.inputs_late, 0.01 * 6 * tick_rate) << tick_rate;
    EXPECT_EQ(after.reconnects, 0U);
    EXPECT_TRUE(holds(match.all_agree()));
  }
}

}  // namespace
}  // namespace scenario
