// A program may use ENet for itself, beside netcore. scripts/check-portable runs this in the other way of linking.
#include <enet/enet.h>
#include <gtest/gtest.h>

#include <future>

#include "rig.hpp"

namespace netcore::test {
namespace {

/// Two plain ENet hosts on loopback, one of which echoes the other.
class PlainEnetPair {
 public:
  PlainEnetPair() {
    EXPECT_EQ(started_, 0);
    enet_host_connect(caller_.get(), &echo_->address, 1, 0);
  }

  void service() {
    for (ENetEvent event{}; enet_host_service(echo_.get(), &event, 1) > 0;) {
      if (event.type == ENET_EVENT_TYPE_RECEIVE) enet_peer_send(event.peer, 0, event.packet);
    }
    for (ENetEvent event{}; enet_host_service(caller_.get(), &event, 0) > 0;) {
      if (event.type == ENET_EVENT_TYPE_RECEIVE) {
        ++echoes;
        enet_packet_destroy(event.packet);
      }
      enet_peer_send(event.peer, 0, enet_packet_create("ping", 4, ENET_PACKET_FLAG_RELIABLE));
    }
  }

  int echoes = 0;

 private:
  using Host = std::unique_ptr<ENetHost, void (*)(ENetHost*)>;

  int started_ = enet_initialize();
  ENetAddress loopback_{ENET_HOST_TO_NET_32(loopback_host), 0};
  Host echo_{enet_host_create(&loopback_, 1, 1, 0, 0), enet_host_destroy};
  Host caller_{enet_host_create(&loopback_, 1, 1, 0, 0), enet_host_destroy};
};

void exchange_messages(Rig& rig, const std::function<bool()>& others_are_done) {
  rig.connect();
  std::size_t sent = 0;
  rig.run_until([&] {
    if (rig.server.got(Channel::control).size() == sent) rig.client.send(Channel::control, std::to_string(sent++));
    return sent > 20 && others_are_done();
  });
  EXPECT_EQ(rig.server.got(Channel::control), numbered(static_cast<int>(sent) - 1));
}

TEST(AnotherEnet, WorksBesideNetcoreOnOneThread) {
  for (const Medium medium : {Medium::memory, Medium::udp}) {
    PlainEnetPair plain;
    Rig rig{medium};
    rig.each_step = [&] { plain.service(); };
    exchange_messages(rig, [&] { return plain.echoes > 20; });
  }
}

TEST(AnotherEnet, WorksOnAnotherThreadWhileNetcoreIsBusy) {
  const auto other = std::async(std::launch::async, [] {
    PlainEnetPair plain;
    for (int round = 0; round < 20'000 && plain.echoes < 50; ++round) plain.service();
    EXPECT_GE(plain.echoes, 50);
  });
  do {
    Rig rig{Medium::memory};
    exchange_messages(rig, [] { return true; });
  } while (other.wait_for(0s) != std::future_status::ready);
}

TEST(AnotherEnet, KeepsItsOwnClock) {
  Rig rig{Medium::memory, LinkConditions::even(100ms)};
  rig.connect();
  rig.run(1s);
  rig.client.send(Channel::control, "sent once");
  rig.step();
  const std::uint64_t sent = rig.client->traffic().datagrams_sent;

  const enet_uint32 an_hour_on = enet_time_get() + 3'600'000;
  enet_time_set(an_hour_on);
  rig.run(1s);
  EXPECT_EQ(rig.client->traffic().datagrams_sent, sent);
  rig.skip(1h);
  rig.step();
  EXPECT_LT(enet_time_get() - an_hour_on, 600'000U);
}

}  // namespace
}  // namespace netcore::test
