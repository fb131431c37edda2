// What netcore's server is measured against: a relay that only forwards inputs within rooms of ten, once a tick. It
// checks nothing, remembers nothing, simulates nothing and encrypts nothing. Over plain UDP it is the floor.
//
//   bare-relay enet|udp PLAYERS SECONDS
//
// The players run in a child process, each with a loopback socket. Prints microseconds of CPU per player and tick.
#include <arpa/inet.h>
#include <enet/enet.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <cstdint>
#include <ctime>
#include <iostream>
#include <memory>
#include <span>
#include <stdexcept>
#include <string>
#include <thread>
#include <vector>

namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Payload = std::span<const std::uint8_t>;

constexpr auto period = 50ms;
constexpr auto longest_joining = 20s;
constexpr auto warm_up = 1s;
constexpr std::size_t joins_per_tick = 50;
constexpr std::size_t room_size = 10;
constexpr std::size_t input_size = 2;
constexpr int socket_buffer = 4 << 20;

void require(bool holds, const char* otherwise) {
  if (!holds) throw std::runtime_error{otherwise};
}

// An endpoint numbers its peers from 0. A player's only peer is the relay.
class EnetEndpoint {
 public:
  explicit EnetEndpoint(std::size_t peers) {
    const ENetAddress loopback{htonl(INADDR_LOOPBACK), 0};
    host_.reset(enet_host_create(&loopback, peers, 1, 0, 0));
    require(host_ != nullptr, "cannot open a socket");
  }

  [[nodiscard]] int socket() const { return host_->socket; }
  [[nodiscard]] std::size_t peers() const { return host_->connectedPeers; }

  void connect(const sockaddr_in& relay) {
    const ENetAddress address{relay.sin_addr.s_addr, ntohs(relay.sin_port)};
    require(enet_host_connect(host_.get(), &address, 1, 0) != nullptr, "cannot connect");
  }

  void send(std::size_t peer, Payload payload) {
    ENetPacket* packet = enet_packet_create(payload.data(), payload.size(), ENET_PACKET_FLAG_UNSEQUENCED);
    if (enet_peer_send(&host_->peers[peer], 0, packet) < 0) enet_packet_destroy(packet);
  }

  void flush() { enet_host_flush(host_.get()); }

  // A service call sweeps all peers, so events are taken without one. It may also leave datagrams unread.
  template <class Take>
  void receive(Take take) {
    do {
      host_->totalReceivedPackets = 0;
      ENetEvent event{};
      if (enet_host_service(host_.get(), &event, 0) <= 0) continue;
      do {
        handle(event, take);
      } while (enet_host_check_events(host_.get(), &event) > 0);
    } while (host_->totalReceivedPackets > 0);
  }

 private:
  template <class Take>
  static void handle(const ENetEvent& event, Take& take) {
    if (event.type == ENET_EVENT_TYPE_RECEIVE) {
      take(event.peer->incomingPeerID, Payload{event.packet->data, event.packet->dataLength});
      enet_packet_destroy(event.packet);
    } else if (event.type == ENET_EVENT_TYPE_CONNECT) {
      event.peer->packetThrottleDeceleration = 0;  // A packet that ENet drops would cost nothing.
    }
  }

  std::unique_ptr<ENetHost, decltype(&enet_host_destroy)> host_{nullptr, enet_host_destroy};
};

class UdpEndpoint {
 public:
  explicit UdpEndpoint(std::size_t /*peers*/) : socket_{::socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK, 0)} {
    const sockaddr_in loopback{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    require(bind(socket_, reinterpret_cast<const sockaddr*>(&loopback), sizeof loopback) == 0, "cannot open a socket");
  }
  UdpEndpoint(const UdpEndpoint&) = delete;
  UdpEndpoint& operator=(const UdpEndpoint&) = delete;
  ~UdpEndpoint() { close(socket_); }

  [[nodiscard]] int socket() const { return socket_; }
  [[nodiscard]] std::size_t peers() const { return peers_.size(); }

  void connect(const sockaddr_in& relay) { peers_.push_back(relay); }

  void send(std::size_t peer, Payload payload) {
    sendto(socket_, payload.data(), payload.size(), 0, reinterpret_cast<sockaddr*>(&peers_[peer]), sizeof(sockaddr_in));
  }

  void flush() {}

  template <class Take>
  void receive(Take take) {
    std::array<std::uint8_t, room_size * input_size> buffer{};
    for (;;) {
      sockaddr_in from{};
      socklen_t from_size = sizeof from;
      const ssize_t size =
          recvfrom(socket_, buffer.data(), buffer.size(), 0, reinterpret_cast<sockaddr*>(&from), &from_size);
      if (size < 0) return;
      take(number_of(from), Payload{buffer.data(), static_cast<std::size_t>(size)});
    }
  }

 private:
  // On loopback a port is enough to tell peers apart.
  std::size_t number_of(const sockaddr_in& peer) {
    if (!peers_.empty() && peers_.front().sin_port == peer.sin_port) return 0;
    numbers_.resize(UINT16_MAX + 1);
    if (numbers_[peer.sin_port] == 0) {
      numbers_[peer.sin_port] = static_cast<std::uint16_t>(peers_.size());
      peers_.push_back(peer);
    }
    return numbers_[peer.sin_port];
  }

  int socket_;
  std::vector<sockaddr_in> peers_;
  std::vector<std::uint16_t> numbers_;
};

template <class Tick>
void tick_for(Clock::duration duration, Tick tick) {
  const Clock::time_point start = Clock::now();
  for (Clock::duration elapsed{}; elapsed < duration; std::this_thread::sleep_until(start + (elapsed += period))) {
    tick();
  }
}

template <class Endpoint>
class Relay {
 public:
  explicit Relay(std::size_t players) : endpoint_{players}, inputs_((players + room_size) * input_size) {
    setsockopt(endpoint_.socket(), SOL_SOCKET, SO_RCVBUF, &socket_buffer, sizeof socket_buffer);
  }

  [[nodiscard]] std::size_t players() const { return endpoint_.peers(); }

  [[nodiscard]] sockaddr_in address() const {
    sockaddr_in bound{};
    socklen_t size = sizeof bound;
    getsockname(endpoint_.socket(), reinterpret_cast<sockaddr*>(&bound), &size);
    return bound;
  }

  // Returns how many inputs came.
  std::size_t run(Clock::duration duration) {
    std::size_t received = 0;
    tick_for(duration, [&] {
      received += collect_inputs();
      send_frames();
    });
    return received;
  }

 private:
  std::size_t collect_inputs() {
    std::size_t received = 0;
    endpoint_.receive([&](std::size_t player, Payload input) {
      if (input.size() != input_size || player * input_size >= inputs_.size()) return;
      std::ranges::copy(input, &inputs_[player * input_size]);
      ++received;
    });
    return received;
  }

  void send_frames() {
    constexpr std::size_t frame_size = room_size * input_size;
    for (std::size_t player = 0; player < players(); ++player) {
      endpoint_.send(player, Payload{inputs_}.subspan(player / room_size * frame_size, frame_size));
    }
    endpoint_.flush();
  }

  Endpoint endpoint_;
  std::vector<std::uint8_t> inputs_;
};

template <class Endpoint>
void play(const sockaddr_in& relay, std::size_t count, Clock::duration duration) {
  std::vector<std::unique_ptr<Endpoint>> players;
  tick_for(duration, [&] {
    for (const std::size_t goal = std::min(count, players.size() + joins_per_tick); players.size() < goal;) {
      players.emplace_back(std::make_unique<Endpoint>(1))->connect(relay);
    }
    for (const auto& player : players) {
      player->send(0, std::array<std::uint8_t, input_size>{});
      player->receive([](std::size_t /*peer*/, Payload /*frame*/) {});
    }
  });
}

class ChildProcess {
 public:
  template <class Work>
  explicit ChildProcess(Work work) : id_{fork()} {
    require(id_ >= 0, "cannot start the players");
    if (id_ > 0) return;
    work();
    _exit(0);
  }
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;
  ~ChildProcess() {
    kill(id_, SIGTERM);
    waitpid(id_, nullptr, 0);
  }

 private:
  pid_t id_;
};

template <class Endpoint>
double measure(std::size_t players, Clock::duration duration) {
  Relay<Endpoint> relay{players};
  const ChildProcess crowd{[&] { play<Endpoint>(relay.address(), players, longest_joining + warm_up + 2 * duration); }};
  for (const auto limit = Clock::now() + longest_joining; relay.players() < players; relay.run(period)) {
    require(Clock::now() < limit, "not all players joined");
  }
  relay.run(warm_up);

  const std::clock_t before = std::clock();
  const auto inputs = static_cast<double>(relay.run(duration));
  const double microseconds = static_cast<double>(std::clock() - before) * 1e6 / CLOCKS_PER_SEC;

  const auto player_ticks = static_cast<double>(players * static_cast<std::size_t>(duration / period));
  require(inputs >= 0.9 * player_ticks, "too few inputs arrived: the machine is overloaded");
  return microseconds / player_ticks;
}

void allow_many_sockets() {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace

int main(int argc, char** argv) try {
  constexpr const char* usage = "usage: bare-relay enet|udp PLAYERS SECONDS";
  require(argc == 4, usage);
  const std::string protocol = argv[1];
  const std::size_t players = std::strtoul(argv[2], nullptr, 10);
  const std::chrono::seconds duration{std::strtol(argv[3], nullptr, 10)};
  require((protocol == "enet" || protocol == "udp") && players > 0 && duration > 0s, usage);
  require(enet_initialize() == 0, "ENet could not start");
  allow_many_sockets();

  std::cout << (protocol == "enet" ? measure<EnetEndpoint> : measure<UdpEndpoint>)(players, duration) << '\n';
} catch (const std::exception& error) {
  std::cerr << "bare-relay: " << error.what() << '\n';
  return 1;
}
