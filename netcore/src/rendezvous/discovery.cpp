#include "netcore/discovery.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "platform/network.hpp"
#include "platform/udp_socket.hpp"
#include "rendezvous/rendezvous_client.hpp"
#include "transport/discovery_wire.hpp"
#include "transport/link_rules.hpp"
#include "transport/random.hpp"

namespace netcore {
namespace {

using namespace std::chrono_literals;

constexpr std::uint16_t port_count = 10;
constexpr Duration query_period = 500ms;
constexpr Duration lifetime = 3s;
constexpr std::size_t max_servers = 256;
constexpr std::size_t max_routes = 4 * max_servers;
constexpr std::size_t max_reads = 1024;

// The lowest is the address that is easiest to pass on to a friend.
auto rank_of(const Address& address) { return std::pair{address.is_loopback(), address.ipv6.has_value()}; }

}  // namespace

class Discovery::Search {
 public:
  explicit Search(const std::string& rendezvous) {
    socket_.allow_broadcast();
    if (!rendezvous.empty()) rendezvous_.emplace(socket_, rendezvous);
  }

  void update(Time now) {
    read_answers(now);
    std::erase_if(asked_, [now](const auto& query) { return now - query.second > lifetime; });
    std::erase_if(routes_, [now](const auto& route) { return now - route.second.heard > lifetime; });
    std::erase_if(listed_, [now](const auto& game) { return now - game.second.heard > lifetime; });
    if (now >= next_query_) ask(now);
    list_servers();
  }

  [[nodiscard]] const std::vector<FoundServer>& servers() const { return servers_; }

 private:
  struct Route {
    ServerCard card;
    Duration ping{};
    Time heard{};
  };

  // Interfaces are listed anew each time: a cable may have been plugged in since.
  void ask(Time now) {
    const std::uint64_t token = random_number();
    asked_[token] = now;
    next_query_ = now + query_period;

    const Bytes query = make_discovery_query(token);
    std::vector<Address> targets = platform::broadcast_addresses();
    targets.insert(targets.end(), loopbacks_.begin(), loopbacks_.end());
    for (Address target : targets) {
      for (target.port = default_port; target.port < default_port + port_count; ++target.port)
        socket_.send({target}, query);
    }
    if (rendezvous_) rendezvous_->ask(detail::rv::List{});
    listed_in_round_ = 0;
    socket_.flush();
  }

  void read_listing(const DatagramSocket::Received& datagram, Time now) {
    const std::optional<detail::rv::Body> answer = rendezvous_->read(datagram);
    if (answer && std::holds_alternative<detail::rv::NewCookie>(*answer)) rendezvous_->ask(detail::rv::List{});
    if (const auto* page = answer ? std::get_if<detail::rv::Games>(&*answer) : nullptr) {
      for (const auto& [code, card] : page->games) {
        if (listed_.size() < max_servers || listed_.contains(code)) listed_[code] = {.card = card, .heard = now};
      }
      listed_in_round_ += std::max<std::size_t>(page->games.size(), 1);
      if (page->next && listed_in_round_ < max_servers) rendezvous_->ask(detail::rv::List{*page->next});
    }
    socket_.flush();
  }

  static FoundServer found_at(const Address& address, const Route& route) {
    const ServerCard& card = route.card;
    return {address,    card.name, card.game, card.players, card.max_players,
            route.ping, card.key,  card.bots, card.locked};
  }

  void read_answers(Time now) {
    for (std::size_t read = 0; read < max_reads; ++read) {
      const auto datagram = socket_.receive();
      if (!datagram) return;
      if (rendezvous_ && detail::is_rendezvous_datagram(datagram->bytes)) read_listing(*datagram, now);
      const std::optional<DiscoveryAnswer> answer = read_discovery_answer(datagram->bytes);
      const auto query = answer ? asked_.find(answer->token) : asked_.end();
      if (query == asked_.end() || (routes_.size() >= max_routes && !routes_.contains(datagram->path.remote))) continue;
      routes_[datagram->path.remote] = {answer->card, now - query->second, now};
    }
  }

  // Routes are in the order of their addresses, so the one that stands for a server does not flicker.
  void list_servers() {
    std::map<std::uint64_t, FoundServer> by_instance;
    for (const auto& [address, route] : routes_) {
      const ServerCard& card = route.card;
      const auto known = by_instance.find(card.instance);
      const bool is_new = known == by_instance.end();
      if (is_new ? by_instance.size() < max_servers : rank_of(address) < rank_of(known->second.address)) {
        by_instance[card.instance] = found_at(address, route);
      }
    }
    servers_.clear();
    for (auto& entry : by_instance) servers_.push_back(std::move(entry.second));
    for (const auto& [code, game] : listed_) servers_.emplace_back(found_at({}, game)).code = to_string(code);
    std::sort(servers_.begin(), servers_.end(), [](const FoundServer& a, const FoundServer& b) {
      return std::tie(a.name, a.code, a.address) < std::tie(b.name, b.code, b.address);
    });
  }

  platform::UdpSocket socket_{any_address};
  std::array<Address, 2> loopbacks_{resolve("127.0.0.1"), resolve("::1")};
  std::map<std::uint64_t, Time> asked_;
  std::map<Address, Route> routes_;
  std::optional<detail::RendezvousClient> rendezvous_;
  std::map<detail::JoinCode, Route> listed_;
  std::size_t listed_in_round_ = 0;
  std::vector<FoundServer> servers_;
  Time next_query_ = Time::min();
};

Discovery::Discovery() : Discovery{std::string{}} {}
Discovery::Discovery(const std::string& rendezvous) : search_(std::make_unique<Search>(rendezvous)) {}
Discovery::Discovery(Discovery&& other) noexcept = default;
Discovery& Discovery::operator=(Discovery&& other) noexcept = default;
Discovery::~Discovery() = default;

void Discovery::update(Time now) { search_->update(now); }
const std::vector<FoundServer>& Discovery::servers() const { return search_->servers(); }

}  // namespace netcore
