// A match in virtual time, on a server whose slow disk loses power again and again.
#include <gmock/gmock.h>

#include <deque>
#include <filesystem>

#include "model_disk.hpp"
#include "netcore/client.hpp"
#include "netcore/memory_network.hpp"
#include "netcore/server.hpp"
#include "support/files.hpp"
#include "walk_match.hpp"

namespace record_test {
namespace {

namespace fs = std::filesystem;
using namespace netcore;
using namespace std::chrono_literals;
using walk::Walk;

constexpr Address host_address{0x7f000001, default_port};
constexpr Duration longest_sync = 400ms;

// The parameter says whether the room is a relay.
class PowerCuts : public ::testing::TestWithParam<bool> {
 protected:
  PowerCuts() { fs::create_directory(root()); }
  ~PowerCuts() override { disk->release(); }

  // Each life of the machine has a folder of its own, which starts as what the last one left.
  [[nodiscard]] std::string root() const { return lives.file(std::to_string(life)); }
  [[nodiscard]] std::string data_dir() const { return root() + "/games/data"; }

  void boot() {
    disk.emplace(root());
    // Files are small, so that many cuts meet one that is new.
    server.emplace(ServerOptions{.data_dir = data_dir(), .seed = life + 1, .limits = {.journal_size = 1}},
                   network.listen(host_address));
    GetParam() ? server->host_relay({}) : server->host(Walk{}, settings);
    disk->hold();
  }

  void cut_power() {
    ++life;
    disk->cut_power(root(), life % 2 == 0 ? &dice : nullptr);
    disk->release();
    server.reset();
    disk.reset();
  }

  void join() {
    const ClientOptions options{.join = JoinOptions{.settings = to_bytes(settings)}, .catch_up_time = std::nullopt};
    clients.emplace_back(options, Walk{}, network.open(LinkConditions::even(20ms)));
    bots.emplace_back(clients.size());
  }

  void run(Duration duration) {
    const int syncs_before = disk->syncs_on_test_thread();
    for (const Time end = now + duration; now < end; now += 10ms) {
      for (std::size_t index = 0; index < clients.size(); ++index) {
        clients[index].set_input(bots[index].input_at(now.time_since_epoch()));
        clients[index].update(now);
      }
      server->update(now);
      if (now.time_since_epoch() % longest_sync != Duration{}) continue;
      disk->release();
      disk->hold();
    }
    EXPECT_EQ(disk->syncs_on_test_thread(), syncs_before) << "a tick waited for the disk";
  }

  // Throws if any replay cannot be opened.
  [[nodiscard]] Tick newest_stored_tick() const {
    Tick newest;
    for (const auto& entry : fs::directory_iterator{data_dir()}) {
      if (entry.path().extension() == ".replay")
        newest = std::max(newest, read_replay_info(entry.path().string()).last_tick);
    }
    return newest;
  }

  test_support::TempDir lives;
  std::uint64_t life = 0;
  Dice dice{14};
  Walk::Settings settings{.map = walk::Map{8, 8}};
  MemoryNetwork network;
  Time now = Time{} + 1s;
  std::optional<ModelDisk> disk;
  std::optional<Server> server;
  std::deque<Client<Walk>> clients;
  std::vector<walk::Bot> bots;
};
INSTANTIATE_TEST_SUITE_P(Relay, PowerCuts, ::testing::Bool());

TEST_P(PowerCuts, TheServerAlwaysComesBackWithItsKeyAndItsMatch) {
  boot();
  const PublicKey key = server->public_key();
  cut_power();
  boot();
  ASSERT_EQ(server->public_key(), key);

  for (int count = 0; count < 3; ++count) join();
  run(2s);
  std::vector<PlayerId> seats;
  for (const Client<Walk>& client : clients) seats.push_back(client.player());

  std::int64_t most_lost = 0;
  for (int cut = 0; cut < 30; ++cut) {
    SCOPED_TRACE(cut);
    run(dice.between(0, 300) * 10ms);
    const Tick played = clients[0].confirmed()->tick();
    cut_power();
    const Tick stored = newest_stored_tick();
    most_lost = std::max(most_lost, played - stored);

    boot();
    ASSERT_EQ(server->public_key(), key);
    run(7s);
    for (std::size_t index = 0; index < clients.size(); ++index) {
      ASSERT_EQ(clients[index].status(), Status::playing);
      ASSERT_EQ(clients[index].player(), seats[index]);
      ASSERT_GT(clients[index].confirmed()->tick(), stored + 130) << "the room must go on from what was stored";
    }
    ASSERT_EQ(server->stats().journal_failures, 0U);
  }
  EXPECT_GT(most_lost, 5) << "the cuts must have dropped something";
  EXPECT_LT(most_lost, 2 * 20);
}

}  // namespace
}  // namespace record_test
