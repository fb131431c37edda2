// A rendezvous server on a thread of its own, on loopback: what waiting hosts cost it, and what tunnels do.
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <ctime>
#include <fstream>
#include <thread>

#include "cli/platform/platform.hpp"
#include "netcore/rendezvous.hpp"
#include "rendezvous/guest_socket.hpp"
#include "rendezvous/host_socket.hpp"

namespace {

using namespace netcore;
using namespace netcore::detail;
using namespace std::chrono_literals;

constexpr int waiting_hosts = 10'000;
constexpr int tunnelled_players = 1000;
constexpr int players_per_host = 10;
constexpr int tick_rate = 20;
constexpr std::size_t datagram_size = 100;

double thread_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

double resident_mib() {
  double size = 0;
  double resident = 0;
  std::ifstream{"/proc/self/statm"} >> size >> resident;
  return resident * static_cast<double>(sysconf(_SC_PAGESIZE)) / (1 << 20);
}

class Running {
 public:
  Running() : thread_{[this] { serve(); }} {}
  ~Running() {
    stopping_ = true;
    thread_.join();
  }

  const std::shared_ptr<DatagramSocket> socket = open_udp(resolve("127.0.0.1", 0));
  std::atomic<double> cpu = 0;
  std::atomic<int> hosts = 0;

 private:
  void serve() {
    RendezvousServer server{socket};
    while (!stopping_) {
      server.wait();
      server.update(now());
      cpu = thread_seconds();
      hosts = server.stats().hosts;
    }
  }

  std::atomic<bool> stopping_ = false;
  std::thread thread_;
};

// Thousands of hosts share one real socket, as each of those would take more memory than the server has for it.
class SharedSocket final : public DatagramSocket {
 public:
  explicit SharedSocket(DatagramSocket& real) : real_{&real} {}

  std::optional<Received> receive() override { return std::exchange(next, std::nullopt); }
  void send(const Path& path, ByteView bytes) override {
    nonce = decode_rendezvous(bytes).value().nonce;
    real_->send(path, bytes);
  }
  void prepare_wait(WaitSet& /*set*/) const override {}
  [[nodiscard]] Address address() const override { return real_->address(); }

  std::optional<Received> next;
  Nonce nonce = 0;

 private:
  DatagramSocket* real_;
};

std::unique_ptr<HostSocket> new_host(std::shared_ptr<DatagramSocket> socket, const Running& server) {
  auto host = std::make_unique<HostSocket>(std::move(socket), to_string(server.socket->address()), PublicKey{}, [] {
    return HostSocket::Status{ServerCard{"A game", "walk", 1, 8}};
  });
  host->own(CodeOwnership{make_secret_key()});
  return host;
}

bool measure_waiting_hosts() {
  const Running server;
  const std::shared_ptr<DatagramSocket> real = open_udp(resolve("127.0.0.1", 0));
  std::vector<std::pair<std::shared_ptr<SharedSocket>, std::unique_ptr<HostSocket>>> hosts;
  for (int count = 0; count < waiting_hosts; ++count) {
    auto socket = std::make_shared<SharedSocket>(*real);
    hosts.emplace_back(socket, new_host(socket, server));
  }
  std::map<Nonce, std::size_t> by_nonce;
  const double memory_before = resident_mib();
  std::size_t turn = 0;
  // Each host has a turn every two seconds, so that they do not all speak at once.
  const auto run = [&](Duration duration) {
    for (const Time end = now() + duration; now() < end; std::this_thread::sleep_for(2ms)) {
      for (int some = 0; some < 10; ++some, turn = (turn + 1) % hosts.size()) {
        hosts[turn].second->update(now());
        by_nonce[hosts[turn].first->nonce] = turn;
      }
      real->update(now());
      while (const auto answer = real->receive()) {
        auto& [socket, host] = hosts.at(by_nonce.at(decode_rendezvous(answer->bytes).value().nonce));
        socket->next = answer;
        host->receive();
      }
      real->flush();
    }
  };
  run(10s);
  const double cpu_before = server.cpu;
  run(35s);  // longer than a registration lasts
  std::printf("%d of %d hosts wait, for %.1f%% of a core and at most %.0f MiB\n", server.hosts.load(), waiting_hosts,
              (server.cpu - cpu_before) / 35 * 100, resident_mib() - memory_before);
  return server.hosts == waiting_hosts;
}

bool measure_tunnels() {
  const Running server;
  const Address tunnel = server.socket->address();
  std::vector<std::unique_ptr<HostSocket>> hosts;
  std::vector<std::unique_ptr<GuestSocket>> guests;
  for (int count = 0; count < tunnelled_players; ++count) {
    if (count % players_per_host == 0) hosts.push_back(new_host(open_udp(resolve("127.0.0.1", 0)), server));
    guests.push_back(std::make_unique<GuestSocket>(open_udp(resolve("127.0.0.1", 0)), to_string(tunnel)));
    guests.back()->look_for(hosts.back()->certificate().code());
  }

  // Each player sends a datagram a tick, and their host answers it.
  std::int64_t sent = 0;
  std::int64_t answered = 0;
  const auto run = [&](Duration duration) {
    sent = answered = 0;
    for (Time next = now(), end = next + duration; next < end;
         std::this_thread::sleep_until(next += 1000ms / tick_rate)) {
      for (std::size_t index = 0; index < guests.size(); ++index) {
        GuestSocket& guest = *guests[index];
        HostSocket& host = *hosts[index / players_per_host];
        if (index % players_per_host == 0) {
          for (host.update(now()); const auto datagram = host.receive();) host.send(datagram->path, datagram->bytes);
          host.flush();
        }
        for (guest.update(now()); guest.receive();) ++answered;
        if (!guest.host() && host.code()) guest.search(now());
        guest.send({tunnel}, Bytes(datagram_size));
        guest.flush();
        ++sent;
      }
    }
  };
  run(3s);
  const double cpu_before = server.cpu;
  run(10s);
  const double share = (server.cpu - cpu_before) / 10;
  const double delivered = static_cast<double>(answered) / static_cast<double>(sent);
  std::printf("%d tunnelled players at %d Hz take %.1f%% of a core, with %.1f%% answered: one core carries %.0f\n",
              tunnelled_players, tick_rate, share * 100, delivered * 100, tunnelled_players / share);
  return delivered > 0.99;
}

}  // namespace

int main() {
  cli::platform::allow_sockets(2 * tunnelled_players);
  const bool holds_hosts = measure_waiting_hosts();
  return measure_tunnels() && holds_hosts ? 0 : 1;
}
