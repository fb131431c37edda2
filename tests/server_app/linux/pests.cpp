#include "server_app/linux/pests.hpp"

#include <enet/enet.h>

#include <memory>
#include <random>

#include "netcore/socket.hpp"
#include "security/secure_transport.hpp"
#include "server_app/probes.hpp"
#include "support/forwarding_transport.hpp"
#include "transport/enet_transport.hpp"
#include "transport/link_rules.hpp"

namespace server_app {
namespace {

using netcore::Address;
using netcore::Bytes;
using netcore::Channel;
using netcore::LinkId;
using netcore::Status;

Bytes noise(std::mt19937& dice, std::size_t size) {
  Bytes bytes(size);
  for (std::byte& byte : bytes) byte = static_cast<std::byte>(dice());
  return bytes;
}

std::unique_ptr<netcore::Transport> open_secure() {
  return netcore::secure_client(netcore::open_enet({}), std::nullopt);
}

auto open_udp() { return netcore::open_udp({netcore::loopback_host, 0}); }

/// ENet with none of netcore's manners.
class BareHost {
 public:
  BareHost(Address server, std::size_t connects)
      : host_{enet_host_create(nullptr, connects, netcore::channel_count, 0, 0), enet_host_destroy} {
    if (!host_) throw std::runtime_error{"cannot open a socket"};
    const ENetAddress address{ENET_HOST_TO_NET_32(server.host), server.port};
    while (enet_host_connect(host_.get(), &address, netcore::channel_count, 0)) {
    }
    enet_host_flush(host_.get());
  }

  /// Completes the connects, and sends `greeting` on each, if there is one.
  void service(netcore::ByteView greeting = {}) {
    for (ENetEvent event; enet_host_service(host_.get(), &event, 0) > 0;) {
      if (event.type == ENET_EVENT_TYPE_RECEIVE) enet_packet_destroy(event.packet);
      if (event.type != ENET_EVENT_TYPE_CONNECT || greeting.empty()) continue;
      ENetPacket* packet = enet_packet_create(greeting.data(), greeting.size(), ENET_PACKET_FLAG_RELIABLE);
      if (enet_peer_send(event.peer, netcore::index_of(Channel::control), packet) != 0) enet_packet_destroy(packet);
    }
  }

 private:
  std::unique_ptr<ENetHost, void (*)(ENetHost*)> host_;
};

class Stutterer : public test_support::ForwardingTransport {
 public:
  using ForwardingTransport::ForwardingTransport;

  // The greeting and the join are said once, or it would never get in.
  void send(LinkId link, Channel channel, netcore::ByteView message) override {
    in_room_ = in_room_ || channel == Channel::live;
    for (int i = 0; i < (in_room_ ? 50 : 1); ++i) ForwardingTransport::send(link, channel, message);
  }

 private:
  bool in_room_ = false;
};

/// A player who does `mischief` while playing, and comes back to the same seat when thrown out.
Pest nuisance(netcore::ClientOptions options, std::function<std::unique_ptr<netcore::Transport>()> open,
              std::function<void(WalkClient&)> mischief) {
  options.encrypt = false;  // `open` sees to that, beneath whatever it adds.
  return [=, client = std::shared_ptr<WalkClient>{}]() mutable {
    if (!client || client->why_out() || client->status() == Status::ended) {
      client = std::make_shared<WalkClient>(options, walk::Walk{}, open());
    }
    client->update(netcore::now());
    if (client->status() != Status::playing) return;
    options.join->tokens = client->tokens();
    mischief(*client);
  };
}

}  // namespace

Pest send_garbage(Address server) {
  const std::shared_ptr<netcore::Transport> transport = open_secure();
  return [=, socket = open_udp(), dice = std::mt19937{1}, link = LinkId{}, round = 0]() mutable {
    if (round++ % 16 == 0) transport->drop(std::exchange(link, transport->connect(server)));
    transport->update(netcore::now());
    while (transport->poll()) {
    }
    for (int i = 0; i < 30; ++i) {
      socket->send({server}, noise(dice, dice() % 1400));
      transport->send(link, static_cast<Channel>(dice() % netcore::channel_count), noise(dice, dice() % 100));
    }
    socket->flush();
    transport->flush();
  };
}

Pest send_oversized(Address server) {
  std::mt19937 dice{2};
  return
      [=, socket = open_udp(), huge = noise(dice, 1 << 20), host = std::shared_ptr<BareHost>{}, round = 0]() mutable {
        socket->send({server}, netcore::ByteView{huge}.first(4097 + dice() % 56'000));
        socket->flush();
        if (round++ % 32 == 0) host = std::make_shared<BareHost>(server, 4);
        host->service(huge);
      };
}

Pest leave_half_open(Address server) {
  return [server, mute = std::shared_ptr<BareHost>{}, round = 0]() mutable {
    const BareHost never_answers{server, 16};
    if (round++ % 32 == 0) mute = std::make_shared<BareHost>(server, 32);
    mute->service();
  };
}

Pest flood(Address server, const std::string& room) {
  return nuisance(
      {.address = to_string(server), .join = netcore::JoinOptions{.room = room}},
      [] { return std::make_unique<Stutterer>(open_secure()); },
      [](WalkClient& client) {
        client.list_lobbies();
        client.set_mode(client.mode() == netcore::Mode::frame ? netcore::Mode::both : netcore::Mode::frame);
        try {
          client.send({std::string(walk::max_chat_bytes, 'x')});
        } catch (const std::length_error&) {
          // Its own queue is full.
        }
      });
}

Pest demand_history(Address server, const std::string& room) {
  const netcore::ClientOptions options{
      .address = to_string(server), .join = netcore::JoinOptions{.room = room}, .base = netcore::Base::history};
  std::vector<Pest> players(
      4, nuisance(options, open_secure, [](WalkClient& client) { client.rejoin(netcore::Base::history); }));
  return [players = std::move(players)] {
    for (const Pest& player : players) player();
  };
}

}  // namespace server_app
