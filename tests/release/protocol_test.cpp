// Builds that name the same protocol version must understand each other. So what each end of one match heard is kept
// for each version, and today's client and server must make the same of it.
#include <gtest/gtest.h>

#include <filesystem>
#include <fstream>

#include "mine.hpp"
#include "support/programs.hpp"
#include "support/script.hpp"
#include "wire/messages.hpp"

namespace release {
namespace {

using namespace test_support;
using End = ScriptedTransport::End;

constexpr Address mine_address{0x0A000001, default_port};
constexpr Time dawn{1h};

Server open_mine(std::unique_ptr<Transport> transport) {
  Server server{{.password = "gate", .encrypt = false, .seed = 1}, std::move(transport)};
  server.host(Mine{}, sight);
  return server;
}

Client<Mine> visit_mine(std::unique_ptr<Transport> transport) {
  return Client<Mine>{{.address = to_string(mine_address),
                       .mode = Mode::both,
                       .join = JoinOptions{.names = {"ann"}},
                       .password = "gate",
                       .encrypt = false},
                      {},
                      std::move(transport)};
}

// Walks left for a second, digs twice and calls for a pile.
void play_miner(Client<Mine>& client, int beats) {
  Mine::Input input{.move = beats >= 40 && beats < 80 ? -1 : 0};
  if (beats >= 50) input.dig.press();
  if (beats >= 60) input.dig.press();
  client.set_input(input);
  if (beats == 70) client.send("pile");
}

void expect_the_miners_work(const World<Mine>* world) {
  ASSERT_TRUE(world);
  const Mine::Entity* miner = world->find(miner_of(PlayerId{1}));
  ASSERT_TRUE(miner);
  EXPECT_NEAR(miner->x.to_double(), -1, 0.1);
  EXPECT_EQ(miner->ore, 2);
  EXPECT_EQ(world->shared.news, "ann: pile");
  EXPECT_EQ(world->entities().size(), 2U);
}

std::string record_both_ends(const std::filesystem::path& folder) {
  Bytes server_heard;
  Bytes client_heard;
  MemoryNetwork network;
  Server server = open_mine(recording(network.listen(mine_address), server_heard));
  Client<Mine> client = visit_mine(recording(network.open(), client_heard));
  for (int beats = 1; beats <= 120; ++beats) {
    server.update(dawn + beats * beat);
    play_miner(client, beats);
    client.update(dawn + beats * beat);
  }

  std::filesystem::create_directories(folder);
  for (const auto& [name, heard] : {std::pair{"server.heard", server_heard}, {"client.heard", client_heard}}) {
    std::ofstream{folder / name, std::ios::binary}.write(reinterpret_cast<const char*>(heard.data()),
                                                         std::ssize(heard));
  }
  return folder;
}

class Protocol : public ::testing::Test {
 protected:
  void SetUp() override {
    ASSERT_TRUE(std::filesystem::exists(samples_))
        << "A new version needs its samples: move " << record_both_ends(std::filesystem::absolute(name_)) << " to "
        << samples_;
  }

  template <class Listener>
  void replay(const char* name, ScriptedTransport& transport, Listener& listener) const {
    const std::string heard = read_file(samples_ + "/" + name);
    Time now = dawn;
    for (ByteView rest = std::as_bytes(std::span{heard}); !rest.empty();) {
      listener.update(now += transport.queue_beat(rest));
    }
  }

 private:
  std::string name_ = "protocol-" + std::to_string(detail::protocol_version);
  std::string samples_ = source_file("tests/release/samples/" + name_);
};

TEST_F(Protocol, AServerUnderstandsTheFirstClientOfItsVersion) {
  auto transport = std::make_unique<ScriptedTransport>(End::server);
  ScriptedTransport& script = *transport;
  Server server = open_mine(std::move(transport));
  replay("server.heard", script, server);

  EXPECT_EQ(server.stats().malformed, 0U);
  expect_the_miners_work(&server.room<Mine>("main").value().world());
}

TEST_F(Protocol, AClientUnderstandsTheFirstServerOfItsVersion) {
  auto transport = std::make_unique<ScriptedTransport>(End::client);
  ScriptedTransport& script = *transport;
  Client<Mine> client = visit_mine(std::move(transport));
  replay("client.heard", script, client);

  EXPECT_EQ(client.stats().malformed, 0U);
  for (const Feed feed : {Feed::frame, Feed::state}) expect_the_miners_work(client.confirmed(feed));
}

}  // namespace
}  // namespace release
