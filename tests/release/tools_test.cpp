// Transports, replays and the testing library.
#include <gmock/gmock.h>

#include <map>

#include <netcore/discovery.hpp>
#include <netcore/link_simulator.hpp>
#include <netcore/memory_network.hpp>
#include <netcore/replay.hpp>
#include <netcore/testing/soak.hpp>
#include <netcore/testing/sync_test.hpp>

#include "mine.hpp"
#include "support/files.hpp"
#include "support/process.hpp"

namespace release {
namespace {

using ::testing::HasSubstr;

const LinkFaults faults{.delay = 5ms,
                        .jitter = 1ms,
                        .loss = 0.01,
                        .burst_loss = 0.01,
                        .burst_length = 2,
                        .duplication = 0.01,
                        .reordering = 0.01,
                        .bytes_per_second = 100'000};

// A function that a later release adds to Transport must have a default, or this stops compiling.
class OwnTransport : public Transport {
 public:
  explicit OwnTransport(std::unique_ptr<Transport> inner) : inner_{std::move(inner)} {}

  LinkId connect(Address address) override { return inner_->connect(address); }
  void close(LinkId link) override { inner_->close(link); }
  void drop(LinkId link) override { inner_->drop(link); }
  void wait(Duration limit) override { inner_->wait(limit); }
  void update(Time now) override { inner_->update(now); }
  std::optional<TransportEvent> poll() override {
    const auto event = inner_->poll();
    if (!event) return std::nullopt;
    static_assert(TransportEvent::Kind::connected < TransportEvent::Kind::received &&
                  TransportEvent::Kind::received < TransportEvent::Kind::closed);
    return TransportEvent{.kind = event->kind,
                          .link = event->link,
                          .channel = event->channel,
                          .data = event->data,
                          .fault = event->fault};
  }
  void send(LinkId link, Channel channel, ByteView message) override { inner_->send(link, channel, message); }
  void flush() override { inner_->flush(); }
  [[nodiscard]] std::size_t backlog(LinkId link) const override { return inner_->backlog(link); }
  [[nodiscard]] bool closing() const override { return inner_->closing(); }
  [[nodiscard]] Address remote_address(LinkId link) const override { return inner_->remote_address(link); }
  [[nodiscard]] Address local_address() const override { return inner_->local_address(); }
  [[nodiscard]] Traffic traffic() const override { return inner_->traffic(); }

 private:
  std::unique_ptr<Transport> inner_;
};

TEST(ReleasedTransports, OneOfYourOwnOnTheMemoryNetwork) {
  MemoryNetwork network{7};
  const Address address = resolve("127.0.0.1");
  std::map<Channel, std::size_t> bytes_down;
  network.set_tap([&](const Datagram& datagram) {
    if (datagram.from == address && datagram.to != address) bytes_down[datagram.channel] += datagram.bytes.size();
    return true;
  });
  Server server{{}, std::make_unique<OwnTransport>(network.listen(address))};
  server.host(Mine{});
  network.set_conditions(address, LinkConditions{.up = faults, .down = faults, .cut = false});
  Client<Mine> client{{}, {}, std::make_unique<OwnTransport>(network.open(LinkConditions::even(20ms, 0.01, 1ms)))};
  for (Time time; time < Time{2s}; time += 5ms) {
    client.update(time);
    server.update(time);
  }
  EXPECT_EQ(client.status(), Status::playing);
  for (const Channel channel : {Channel::live, Channel::control, Channel::history}) EXPECT_GT(bytes_down[channel], 0U);
}

TEST(ReleasedTransports, EnetBehindTheLinkSimulator) {
  Server server{{.bind = "127.0.0.1", .port = 0}};
  server.host(Mine{});
  LinkSimulator simulator{server.address(), {.cut = true}, 7};
  EXPECT_EQ(simulator.next_due(), Time::max());
  simulator.set_conditions({.up = faults});
  EXPECT_EQ(simulator.conditions().up.delay, faults.delay);

  Client<Mine> client{{.address = to_string(simulator.address())}};
  EXPECT_TRUE(test_support::eventually([&] {
    client.update(now());
    simulator.update(now());
    server.update(now());
    return client.status() == Status::playing;
  }));
}

// An update would broadcast, so only the tests in network namespaces make one.
TEST(ReleasedTransports, Discovery) {
  static_assert(requires(Discovery discovery) { discovery.update(Time{}); });
  EXPECT_TRUE(Discovery{}.servers().empty());
  static_assert(requires(FoundServer found) {
    std::tie(found.address, found.name, found.game, found.players, found.max_players, found.ping);
  });
}

TEST(ReleasedReplays, PlaySeekVerifyAndCompare) {
  const test_support::TempDir folder;
  const std::string path = folder.file("mine.replay");
  {
    Match<Mine> match{{.players = 0, .lobby = both_feeds}, sight};
    ClientOptions options = match.client_options();
    options.replay_file = path;
    match.add_client(options);
    match.run(1s);
    match.room().submit("pile");
    match.run(1s);
  }

  Replay<Mine> replay{path, Mine{}};
  std::vector<std::string> events;
  while (replay.step()) std::ranges::copy(replay.events(), std::back_inserter(events));
  EXPECT_THAT(events, ::testing::ElementsAre("pile"));
  EXPECT_EQ(std::tuple(replay.tick(), replay.world().entities().size()), std::tuple(replay.last_tick(), 2U));
  replay.seek(replay.first_tick());
  EXPECT_EQ(replay.world().tick(), replay.info().first_tick);

  const std::string content = test_support::read_file(path);
  const ByteView bytes = std::as_bytes(std::span{content});
  const AnyReplay& same = Replay<Mine>{Bytes{bytes.begin(), bytes.end()}};
  for (const Comparison& comparison : {replay.verify(), replay.diff(same)}) {
    EXPECT_GT(comparison.compared, 0);
    EXPECT_FALSE(comparison.divergence);
  }

  const ReplayInfo info = read_replay_info(path);
  EXPECT_EQ(
      std::tuple(info.game, info.rules_version, info.room, info.tick_rate, info.relay, info.keyframes, info.bytes),
      std::tuple("mine", 2U, "default/main", 20, false, 1, content.size()));
  EXPECT_EQ(std::tuple(info.frames, info.cut_at), std::tuple(info.last_tick - info.first_tick, std::nullopt));
}

TEST(ReleasedReplays, ErrorsHaveAKind) {
  static_assert(max_replay_size >= 1 << 30);
  using enum ReplayError::Kind;
  static_assert(unreadable < cut_off && cut_off < damaged && damaged < newer_format && newer_format < other_game);
  try {
    const Replay<Mine> replay{Bytes(100)};
    ADD_FAILURE();
  } catch (const ReplayError& error) {
    EXPECT_EQ(std::tuple(error.kind(), error.offset()), std::tuple(damaged, 0U));
  }
}

TEST(ReleasedTesting, AMatchSurvivesEveryHarm) {
  const test_support::TempDir folder;
  int starts = 0;
  Match<Mine> match{MatchOptions{.players = 2,
                                 .mode = Mode::frame,
                                 .link = {},
                                 .tuning = {},
                                 .lobby = both_feeds,
                                 .server = {.data_dir = folder.path()},
                                 .relay = false,
                                 .encrypt = true,
                                 .seed = 3,
                                 .network = Network::memory,
                                 .picture = 10ms,
                                 .server_pace = 5ms,
                                 .on_start = [&](Server& /*server*/) { ++starts; }},
                    sight, Mine{}};
  static_assert(Network::loopback != Network::memory);
  AnyMatch& any = match;
  std::array<int, 5> calls{};
  any.before_updates(AnyMatch::Hook{[&](std::size_t /*index*/) { ++calls[0]; }});
  any.after_updates([&](std::size_t /*index*/) { ++calls[1]; });
  any.serve([&](Server& /*server*/) { ++calls[2]; });
  any.intercept(0, [&](Channel /*channel*/, Bytes& /*message*/) { ++calls[3]; });
  any.add_client(Mode::state);
  any.add_client(std::nullopt, LinkConditions::even(50ms));
  ASSERT_TRUE(any.settle(5s));
  match.watch(Match<Mine>::Visitor{[&](std::size_t /*index*/, Client<Mine>& /*client*/) { ++calls[4]; }});

  any.set_link(0, LinkConditions::even(80ms));
  any.cut_link(0, 1s);
  any.freeze(1, 1s);
  any.set_drift(2, 0.01);
  any.set_picture(2, 20ms);
  any.crash(3);
  EXPECT_FALSE(any.is_running(3));
  any.freeze_server(100ms);
  any.run(2s);
  any.crash_server();
  any.restart_server();
  any.restart(3, Base::cheapest);
  any.run(2s);
  const Verdict verdict = any.settle();
  EXPECT_TRUE(verdict && any.all_agree() && any.never_disagreed()) << verdict << verdict.fault;

  match.room("main").submit("pile");
  any.run(1s);
  EXPECT_EQ(std::tuple(match.events(0).at(0).event, match.world("main").entities().size()), std::tuple("pile", 5U));
  EXPECT_EQ(std::tuple(starts, any.size(), any.is_corrupted(0)), std::tuple(2, 4U, false));
  EXPECT_THAT(calls, ::testing::Each(::testing::Gt(0)));
  EXPECT_GT(any.elapsed(), 5s);

  any.network().set_tap([](const Datagram& /*datagram*/) { return false; });
  any.any_client(0).corrupt_world();
  any.run(3s);
  EXPECT_FALSE(any.all_agree());
}

void press_keys(Dice& dice, Mine::Input& input) { input.move = dice.between(-1, 1); }

std::optional<std::string> roll_now_and_then(Dice& dice, const World<Mine>& /*world*/, PlayerId /*player*/) {
  return dice.one_in(40) ? std::optional<std::string>{"roll"} : std::nullopt;
}

TEST(ReleasedTesting, TheSyncTest) {
  const SyncMatch match{.players = 3, .ticks = 50, .tick_rate = 30, .rollback = 2, .seed = 5};
  const SyncReport report = sync_test(
      Mine{}, SyncTestOptions<Mine>{
                  .input = press_keys, .command = roll_now_and_then, .settings = sight, .profile = 1, .match = match});
  EXPECT_TRUE(report.passed() && !report.failure && !report.first_warning) << report;
  EXPECT_EQ(std::tuple(report.seed, report.ticks, report.partial_world_warnings), std::tuple(5U, 50, 0));

  using enum SyncFinding::Kind;
  for (const SyncFinding::Kind kind : {not_repeatable, not_saved, not_rolled_back, partial_world}) {
    const SyncFinding finding{.kind = kind, .tick = Tick{17}, .differences = {}};
    EXPECT_THAT(to_string(SyncReport{.failure = finding}), HasSubstr("17"));
  }
}

TEST(ReleasedTesting, TheSoak) {
  const SoakMatch match{.clients = 3,
                        .length = 10s,
                        .tick_rates = {20},
                        .lobby = {},
                        .relay = false,
                        .data_dir = "",
                        .corrupt = false,
                        .on_start = nullptr,
                        .program = nullptr};
  const SoakReport report =
      soak(Mine{},
           SoakOptions<Mine>{.input = press_keys, .command = roll_now_and_then, .settings = sight, .match = match}, 5);
  EXPECT_TRUE(report.passed() && report.failure.empty()) << report;
  EXPECT_EQ(std::tuple(report.seed, report.story.empty(), report.repairs), std::tuple(5U, false, 0U));
  EXPECT_THAT((std::array{report.fingerprint, report.ticks, report.troubles, report.commands, report.events}),
              ::testing::Each(::testing::Gt(0U)));
}

}  // namespace
}  // namespace release
