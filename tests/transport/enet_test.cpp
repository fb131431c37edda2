// ENet's defaults and quirks, each shown to do no harm, on real sockets.
#include <enet/enet.h>
#include <gtest/gtest.h>

#include <cstring>

#include "rig.hpp"

namespace netcore::test {
namespace {

template <class Layout>
void append(Bytes& datagram, const Layout& layout) {
  datagram.resize(datagram.size() + sizeof layout);
  std::memcpy(&datagram[datagram.size() - sizeof layout], &layout, sizeof layout);
}

Bytes header_for(unsigned peer) {
  Bytes datagram;
  append(datagram, ENetProtocolHeader{htons(static_cast<std::uint16_t>(peer | ENET_PROTOCOL_HEADER_FLAG_SENT_TIME))});
  return datagram;
}

Bytes connect_datagram(std::uint32_t number, std::uint32_t channels = channel_count) {
  Bytes datagram = header_for(ENET_PROTOCOL_MAXIMUM_PEER_ID);
  append(datagram, ENetProtocolConnect{.header = {0x80 | ENET_PROTOCOL_COMMAND_CONNECT, 0xff, htons(1)},
                                       .channelCount = htonl(channels),
                                       .connectID = number});
  return datagram;
}

void step_wall_clock(Duration step) { enet_time_set(enet_time_get() + static_cast<enet_uint32>(step / 1ms)); }

/// A server, and a stranger with a bare socket.
class Enet : public Rig {
 public:
  explicit Enet(EnetOptions options = {}) : Rig(Medium::udp, {}, std::move(options)) {}

  /// Returns once the server has read them all.
  void feed(const std::vector<Bytes>& datagrams) {
    const std::uint64_t expected = server->traffic().datagrams_received + datagrams.size();
    for (const Bytes& datagram : datagrams) stranger.send(server->local_address(), datagram);
    run_until([&] { return server->traffic().datagrams_received >= expected; });
  }

  void leave_half_open(std::uint32_t count) {
    std::vector<Bytes> connects;
    while (connects.size() < count) connects.push_back(connect_datagram(++connects_made_));
    feed(connects);
  }

  void expect_play() {
    const std::size_t before = server.got(Channel::control).size();
    client.send(Channel::control, "still here");
    run_until([&] { return server.got(Channel::control).size() > before; });
    EXPECT_EQ(server.got(Channel::control).back(), "still here");
  }

  [[nodiscard]] std::uint64_t rejected() const { return server->traffic().rejected; }
  [[nodiscard]] std::uint64_t answers() const { return server->traffic().datagrams_sent; }

  PlainSocket stranger;

 private:
  std::uint32_t connects_made_ = 0;
};

/// A client that uses ENet as it comes, connected to the rig's server.
class BarePeer {
 public:
  explicit BarePeer(Rig& rig, enet_uint32 mtu = max_datagram_size) {
    const ENetAddress address{htonl(loopback_host), rig.server->local_address().port};
    host_->mtu = host_->peers->mtu = mtu;
    peer = enet_host_connect(host_.get(), &address, channel_count, 0);
    rig.each_step = [this] { service(); };
    rig.run_until([&] { return !rig.server.links.empty(); });
    // On a busy machine ENet would shrink its window, and hold back what a test means to send.
    peer->packetThrottleDeceleration = 0;
  }

  void send(Channel channel, std::size_t size, enet_uint32 flags) const {
    const Bytes message(size);
    ASSERT_EQ(enet_peer_send(peer, static_cast<enet_uint8>(channel), enet_packet_create(message.data(), size, flags)),
              0);
    enet_host_flush(host_.get());
  }

  ENetPeer* peer = nullptr;
  std::vector<enet_uint32> received_flags;

 private:
  void service() {
    for (ENetEvent event{}; enet_host_service(host_.get(), &event, 0) > 0;) {
      if (event.type != ENET_EVENT_TYPE_RECEIVE) continue;
      received_flags.push_back(event.packet->flags);
      enet_packet_destroy(event.packet);
    }
  }

  std::unique_ptr<ENetHost, void (*)(ENetHost*)> host_{enet_host_create(nullptr, 1, channel_count, 0, 0),
                                                       enet_host_destroy};
};

TEST(EnetOpen, NamesTheCauseOfAFailure) {
  const auto first = open_udp(any_loopback_port);
  try {
    open_udp(first->address());
    FAIL() << "two sockets share a port";
  } catch (const std::runtime_error& error) {
    EXPECT_EQ(error.what(), "cannot listen on " + to_string(first->address()) + ": the port is in use");
  }
  EXPECT_THROW(open_enet({.max_links = 0}), std::invalid_argument);
  EXPECT_THROW(open_enet({.max_links = 4096}), std::invalid_argument);
}

TEST(EnetConnects, AClientAcceptsNoneAndReportsThoseItHasNoRoomFor) {
  Enet rig;
  rig.stranger.send({loopback_host, rig.client->local_address().port}, connect_datagram(1));
  rig.run_until([&] { return rig.client->traffic().rejected == 1; });
  EXPECT_EQ(rig.client->traffic().datagrams_sent, 0);

  for (int attempt = 0; attempt < 17; ++attempt) rig.client->connect(rig.stranger.address());
  rig.step();
  EXPECT_EQ(rig.client.closings, Texts{""});
}

TEST(EnetConnects, AnUnprovenAddressGetsOneAnswerForEachRequestAndExpires) {
  Enet rig;
  rig.leave_half_open(1);
  rig.run(600ms);
  EXPECT_EQ(rig.answers(), 1);
  rig.feed({connect_datagram(1)});
  rig.run_until([&] { return rig.answers() == 2; });
  EXPECT_LE(rig.server->traffic().bytes_sent, rig.server->traffic().bytes_received);

  rig.skip(EnetOptions{}.half_open_timeout);
  rig.step();
  EXPECT_EQ(rig.rejected(), 1);
  EXPECT_EQ(rig.server.closings.size() + rig.server.links.size(), 0);
}

TEST(EnetConnects, OnlyACallerThatSawTheAnswerCanCompleteOne) {
  Enet rig;
  rig.leave_half_open(1);
  rig.run_until([&] { return rig.answers() == 1; });
  const Bytes answer = rig.stranger.receive(10s).value().bytes;
  ENetProtocolHeader header{};
  std::memcpy(&header, answer.data(), sizeof header);
  ENetProtocolVerifyConnect verify{};
  std::memcpy(&verify, &answer[sizeof(ENetProtocolHeader)], sizeof verify);
  const auto acknowledge = [&](std::uint16_t number) {
    Bytes datagram = header_for(ntohs(verify.outgoingPeerID) | unsigned{verify.outgoingSessionID} << 12U);
    append(datagram, ENetProtocolAcknowledge{{ENET_PROTOCOL_COMMAND_ACKNOWLEDGE, 0xff}, number, header.sentTime});
    rig.feed({datagram});
  };
  acknowledge(htons(1));
  EXPECT_EQ(rig.server.links.size(), 0);
  acknowledge(verify.header.reliableSequenceNumber);
  EXPECT_EQ(rig.server.links.size(), 1);
}

TEST(EnetConnects, ARestartedServerDoesNotTakeAnOldLinkForTheNewOne) {
  Enet rig;
  rig.connect();
  const Address address = rig.server->local_address();
  for (int restart = 0; restart < 5; ++restart) {
    const LinkId old = rig.client.link();
    rig.server.transport.reset();
    rig.server.transport = open_enet({.is_server = true, .sockets = {open_udp(address)}});
    rig.connect();

    const std::uint64_t received = rig.server->traffic().datagrams_received;
    rig.client->drop(old);
    rig.client->flush();
    rig.run_until([&] { return rig.server->traffic().datagrams_received > received; });
    ASSERT_EQ(rig.server.closings.size(), 0);
    rig.expect_play();
  }
}

TEST(EnetConnects, HalfOpenOnesGiveWayToAPlayer) {
  for (const std::size_t max_half_open : {3U, 100U}) {
    Enet rig{{.max_links = 8, .max_half_open = max_half_open, .half_open_timeout = 1h}};
    rig.leave_half_open(50);
    EXPECT_EQ(rig.rejected(), 50 - std::min<std::size_t>(max_half_open, 8));
    rig.connect();
    rig.leave_half_open(50);
    rig.expect_play();
  }
}

TEST(EnetConnects, OneAddressGetsOnlySoManyLinks) {
  Enet rig{{.max_per_address = 2, .half_open_timeout = 1h, .exempt_loopback = false}};
  rig.leave_half_open(5);
  EXPECT_EQ(rig.rejected(), 3);
  rig.skip(1h);
  rig.connect();
}

TEST(EnetConnects, OneAddressConnectsOnlySoOftenUnlessItIsLoopback) {
  for (const bool exempt : {false, true}) {
    Enet rig{{.max_links = 200, .connects_per_second = 1, .exempt_loopback = exempt}};
    rig.leave_half_open(100);
    EXPECT_EQ(rig.rejected() > 50, !exempt);
  }
}

TEST(EnetConnects, JoinersAndLeaversCostOtherLinksNothing) {
  Enet rig;
  BarePeer bystander{rig};
  enet_peer_ping_interval(bystander.peer, 3600000);
  rig.run(100ms);
  const enet_uint32 heard = bystander.peer->host->totalReceivedPackets;
  rig.connect();
  rig.client->close(rig.client.link());
  rig.run_until([&] { return !rig.server.closings.empty(); });
  rig.skip(2s);
  rig.run(50ms);
  EXPECT_EQ(bystander.peer->host->totalReceivedPackets, heard);
}

TEST(EnetConnects, AThousandLinksEachGetTheirOwnMessages) {
  Enet rig{{.max_links = 1000, .half_open_timeout = 1h}};
  rig.client.transport = open_enet({.max_links = 1000});
  for (std::size_t wanted = 100; wanted <= 1000; wanted += 100) {
    for (int link = 0; link < 100; ++link) rig.client->connect(rig.server->local_address());
    rig.run_until([&] { return rig.client.links.size() == wanted && rig.server.links.size() == wanted; });
  }
  const auto name = [](LinkId link) { return std::to_string(static_cast<std::uint64_t>(link)); };
  for (const LinkId link : rig.client.links) rig.client->send(link, Channel::control, view_of(name(link)));
  rig.client.frozen = rig.server.frozen = true;
  int echoes = 0;
  rig.run_until([&] {
    rig.server->update(rig.time());
    while (const auto event = rig.server->poll()) rig.server->send(event->link, event->channel, event->data);
    rig.client->update(rig.time());
    for (; const auto event = rig.client->poll(); ++echoes) EXPECT_EQ(text_of(event->data), name(event->link));
    return echoes == 1000;
  });
}

TEST(EnetDatagrams, GarbageIsCountedAndHarmsNobody) {
  Enet rig;
  rig.connect();
  rig.stranger.send(rig.server->local_address(), {});
  rig.stranger.send(rig.server->local_address(), Bytes(5000));
  rig.feed({Bytes(1), Bytes(40, std::byte{0xff}), connect_datagram(1, 255), header_for(4000)});
  rig.expect_play();
  EXPECT_EQ(rig.rejected(), 6);
}

TEST(EnetDatagrams, OneUpdateDrainsTheSocketUnlessItsTimeIsUp) {
  for (const Duration time : {Duration{1h}, Duration{}}) {
    Enet rig{{.receive_time = time}};
    for (int count = 0; count < 300; ++count) rig.stranger.send(rig.server->local_address(), Bytes(1));
    rig.server.frozen = true;
    rig.run(50ms);
    rig.server.frozen = false;
    rig.step();
    EXPECT_EQ(rig.server->traffic().datagrams_received, time == 1h ? 300 : 8);
  }
}

TEST(EnetDatagrams, ALinkSendsOnlySoManyASecond) {
  Enet rig{{.datagrams_per_second = 20}};
  rig.connect();
  for (const std::string& message : numbered(150)) {
    rig.client.send(Channel::live, message);
    rig.client->flush();
  }
  rig.run_until([&] { return rig.server.got(Channel::live).size() + rig.rejected() >= 150; });
  EXPECT_GE(rig.rejected(), 100);
  rig.expect_play();
}

TEST(EnetPeers, CannotSetOurThrottleOrMakeUsHoldTheirFragments) {
  const std::vector<std::function<void(BarePeer&)>> misdeeds{
      [](BarePeer& bare) { enet_peer_throttle_configure(bare.peer, 1, 0, 32); },
      [](BarePeer& bare) { enet_host_bandwidth_limit(bare.peer->host, 1, 1), step_wall_clock(2s); },
      [](BarePeer& bare) { bare.send(Channel::live, 5000, ENET_PACKET_FLAG_UNRELIABLE_FRAGMENT); },
      [](BarePeer& bare) { bare.send(Channel::live, 1201, ENET_PACKET_FLAG_UNSEQUENCED); },
      [](BarePeer& bare) { bare.send(Channel::live, 10, ENET_PACKET_FLAG_RELIABLE); },
      [](BarePeer& bare) { bare.send(Channel::control, 10, ENET_PACKET_FLAG_UNSEQUENCED); },
      [](BarePeer& bare) { bare.send(Channel::control, 20000, ENET_PACKET_FLAG_RELIABLE); }};
  for (const auto& misdeed : misdeeds) {
    Enet rig;
    BarePeer bare{rig};
    bare.peer->host->recalculateBandwidthLimits = 0;
    EXPECT_EQ(rig.rejected(), 0);
    misdeed(bare);
    rig.run_until([&] { return rig.rejected() > 0; });
    EXPECT_EQ(rig.server.inbox, (std::array<Texts, channel_count>{}));
  }
}

TEST(EnetPeers, CanParkOnlySoMuchBehindAGap) {
  for (const std::size_t size : {0U, 1000U}) {
    Enet rig;
    BarePeer bare{rig};
    ++bare.peer->channels[1].outgoingReliableSequenceNumber;
    const int fitting = size == 0 ? 255 : 65;
    for (int count = 0; count < fitting; ++count) bare.send(Channel::control, size, ENET_PACKET_FLAG_RELIABLE);
    bare.peer->host->recalculateBandwidthLimits = 0;
    rig.run_until([&] { return enet_list_empty(&bare.peer->sentReliableCommands); });
    bare.send(Channel::control, size, ENET_PACKET_FLAG_RELIABLE);
    const std::uint64_t before = rig.rejected();
    rig.run_until([&] { return rig.rejected() > before; });

    bare.peer->channels[1].outgoingReliableSequenceNumber = 0;
    bare.send(Channel::control, size, ENET_PACKET_FLAG_RELIABLE);
    rig.run_until([&] { return std::ssize(rig.server.got(Channel::control)) == fitting + 2; });
  }
}

TEST(EnetPeers, CannotTurnLiveMessagesIntoFragmentsWithASmallMtu) {
  Enet rig;
  BarePeer bare{rig, ENET_PROTOCOL_MINIMUM_MTU};
  rig.server.send(Channel::live, std::string(max_live_size, 'x'));
  rig.run_until([&] { return !bare.received_flags.empty(); });
  EXPECT_EQ(bare.received_flags[0], ENET_PACKET_FLAG_UNSEQUENCED);
}

TEST(EnetLinks, ARisingRoundTripDropsNoLiveMessage) {
  Enet rig;
  rig.set(LinkConditions::even(20ms));
  rig.connect();
  rig.set(LinkConditions::even(150ms));
  for (const std::string& message : numbered(40)) rig.server.send(Channel::control, message);
  rig.run_until([&] { return rig.server->backlog(rig.server.link()) == 0; });
  for (const std::string& message : numbered(64)) rig.server.send(Channel::live, message);
  rig.run_until([&] { return rig.client.got(Channel::live).size() == 64; });
  EXPECT_EQ(rig.client.got(Channel::live), numbered(64));
}

TEST(EnetLinks, TheFirstResendFollowsTheRoundTripOfTheConnect) {
  Enet rig;
  const Time start = now();
  rig.client->connect(rig.target());
  rig.run_until([&] { return rig.answers() > 0; });
  rig.server.frozen = true;
  rig.run_until([&] { return !rig.client.links.empty(); });
  const Duration round_trip_at_most = now() - start + 2ms;

  rig.client.send(Channel::control, "unanswered");
  rig.client->flush();
  const std::uint64_t sent = rig.client->traffic().datagrams_sent;
  rig.skip(round_trip_at_most * 3 / 2 + least_resend_margin);
  rig.step();
  EXPECT_GT(rig.client->traffic().datagrams_sent, sent);
}

TEST(EnetLinks, SurviveAJumpOfTheirTimeEitherWay) {
  Enet rig;
  rig.connect();
  for (const Duration jump : {Duration{40s}, Duration{-1h}}) {
    rig.set({.cut = true});
    rig.client.send(Channel::history, "in flight");
    rig.step();
    rig.skip(jump);
    rig.run(5ms);
    rig.set({});
    rig.run_until([&] { return rig.client->backlog(rig.client.link()) == 0; });
  }
  EXPECT_EQ(rig.server.got(Channel::history).size(), 2);
}

TEST(EnetLinks, WaitEndsWhenAResendIsDue) {
  Enet rig;
  rig.connect();
  rig.run(50ms);
  rig.client.send(Channel::control, "unanswered");
  const Time start = now();
  rig.client->wait(60s);
  EXPECT_LT(now() - start, 30s);
}

TEST(EnetLinks, ALinkWithTooMuchBacklogIsClosed) {
  Enet rig{{.max_backlog = 10000}};
  rig.connect();
  for (const std::string& piece : numbered(10, 1000)) rig.server.send(Channel::history, piece);
  EXPECT_EQ(rig.server->backlog(rig.server.link()), 10000);
  rig.server.send(Channel::history, "x");
  rig.step();
  EXPECT_EQ(rig.server.closings, Texts{""});
}

}  // namespace
}  // namespace netcore::test
