#include "app/play/local_server.hpp"

#include <algorithm>
#include <iostream>

#include "cli/web_port.hpp"
#include "netcore/text.hpp"

namespace walk {
namespace {

using namespace std::chrono_literals;

constexpr std::uint32_t loopback = 0x7F000001;
constexpr int discovered_ports = 10;
constexpr int seats_for_people = 32;

// A guest's server counts down, which leaves the usual port to whoever hosts on that machine.
std::vector<std::uint16_t> ports_to_try(const Plan& plan) {
  const bool is_guest = plan.server == Plan::Server::remote;
  if (plan.port && !is_guest) return {*plan.port};
  std::vector<std::uint16_t> ports;
  for (int i = 0; i < discovered_ports; ++i) ports.push_back(static_cast<std::uint16_t>(netcore::default_port + i));
  if (!is_guest) return ports;
  ports.front() = 0;
  std::ranges::reverse(ports);
  return ports;
}

netcore::LobbyOptions lobby_for(const Plan& plan) {
  return {.rooms = {.size = seats_for_people + plan.bots, .modes = netcore::Mode::both},
          .host_migration = plan.is_shared()};
}

}  // namespace

LocalServer::LocalServer(Plan plan, netcore::MemoryNetwork* network) : plan_{std::move(plan)}, network_{network} {
  if (plan_.is_shared()) {
    open_to_others();
  } else {
    server_.emplace(
        netcore::ServerOptions{.bind = "127.0.0.1", .port = plan_.port.value_or(0), .password = plan_.password},
        network != nullptr ? network->listen({loopback, netcore::default_port}) : nullptr);
  }
  listening_address_ = server_->address();
  invite_ = server_->invite();
  server_->host(Walk{}, plan_.settings, lobby_for(plan_));
}

void LocalServer::open_to_others() {
  netcore::ServerOptions options{.password = plan_.password, .rendezvous = plan_.rendezvous};
  options.name = !plan_.title.empty() ? plan_.title : plan_.names.empty() ? "Walk" : plan_.names.front();
  options.discoverable = true;
  options.listed = plan_.listed && !plan_.rendezvous.empty();
  const std::vector<std::uint16_t> ports = ports_to_try(plan_);
  for (auto port = ports.begin(); !server_; ++port) {
    options.port = *port;
    try {
      open_with_page(options);
    } catch (const std::runtime_error&) {
      if (port + 1 == ports.end()) throw;
    }
  }
}

// The page is on the TCP port of the same number.
void LocalServer::open_with_page(const netcore::ServerOptions& options) {
  std::optional<netcore::cli::WebPort> web;
  try {
    if (plan_.server == Plan::Server::lan)
      web.emplace(netcore::cli::WebConfig{options.port}, options, "netcore-server");
  } catch (const std::exception&) {
    // There is no page, or no port for it. The game needs neither, and the menu says that there is no link.
  }
  server_.emplace(web ? web->added_to(options) : options);
  if (web) link_ = web->link(*server_, plan_.room == "main" ? "" : plan_.room.value_or(""));
}

netcore::Address LocalServer::address() const { return {loopback, listening_address_.port}; }

void LocalServer::update(netcore::Time now) {
  server_->update(now);
  while (const auto event = server_->poll()) take(*event, now);
  if (!bots_) return;
  for (const PlayerId joined : bots_->update(now)) give(order::MarkBot{joined});
}

void LocalServer::take(const netcore::ServerEvent& event, netcore::Time now) {
  using Kind = netcore::ServerEvent::Kind;
  // The first room is the host's.
  if ((event.kind == Kind::room_opened || event.kind == Kind::room_arrived) && room_.empty()) {
    room_ = event.room;
    plan_.settings.waiting_room = false;  // A room that a guest opens has nobody to press Start.
    server_->set_lobby<Walk>(plan_.settings, lobby_for(plan_));
    add_bots(event.kind == Kind::room_arrived ? remove_bots_of_last_host() : static_cast<std::size_t>(plan_.bots), now);
  } else if ((event.kind == Kind::room_moved || event.kind == Kind::room_closed) && event.room == room_) {
    room_.clear();
    bots_.reset();
  } else if (event.kind == Kind::join_code) {
    std::cout << "join code " + event.text + '\n' << std::flush;
  } else if (event.kind == Kind::warning && plan_.is_shared()) {
    std::cerr << netcore::printable(event.text) + '\n';
  }
}

Evening LocalServer::evening() {
  const auto room = server_->room<Walk>(room_);
  return room ? room->world().shared.evening.value_or(Evening{}) : Evening{};
}

// They ran in the last host's program, and have gone with it.
std::size_t LocalServer::remove_bots_of_last_host() {
  const std::vector<PlayerId> bots = evening().bots;
  for (const PlayerId bot : bots) server_->any_room(room_)->kick(bot, "its host has gone");
  return bots.size();
}

void LocalServer::add_bots(std::size_t count, netcore::Time now) {
  const netcore::JoinOptions join{.room = room_, .room_password = plan_.room_password};
  bots_.emplace(count,
                netcore::ClientOptions{.address = to_string(address()), .join = join, .password = plan_.password},
                network_, now);
}

void LocalServer::stand_by(const netcore::ClientOptions& client) {
  if (room_.empty() && !server_->is_standing_by()) server_->stand_by(client);
}

void LocalServer::remove(PlayerId player) {
  const std::string why = "the host has removed you from the game";
  for (const netcore::PlayerListing& seat : server_->players()) {
    if (seat.room != room_ || seat.player != player) continue;
    // The host and the bots share this machine's address.
    seat.address && !seat.address->is_loopback() ? server_->ban(room_, player, why)
                                                 : server_->any_room(room_)->kick(player, why);
  }
}

void LocalServer::give(const Order& order) {
  if (auto room = server_->room<Walk>(room_)) room->submit({.order = order});
}

std::optional<Hosting> LocalServer::hosting(std::span<const PlayerId> own) {
  if (!plan_.is_shared() || room_.empty()) return std::nullopt;
  const Evening now = evening();
  Hosting hosting{invite_, !plan_.rendezvous.empty(), server_->join_code(),
                  link_,   server_->players(),        now.round_seconds};
  std::erase_if(hosting.guests, [&](const netcore::PlayerListing& seat) {
    return seat.room != room_ || now.is_bot(seat.player) || std::ranges::find(own, seat.player) != own.end();
  });
  return hosting;
}

void LocalServer::stop() {
  server_->stop("the host has left the game");
  const netcore::Time limit = netcore::now() + 2s;
  while (!server_->stopped() && netcore::now() < limit) {
    wait(2ms);
    server_->update(netcore::now());
    if (bots_) bots_->update(netcore::now());  // They too must hear of it, so they outlast their room.
  }
}

}  // namespace walk
