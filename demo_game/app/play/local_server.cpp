#include "app/play/local_server.hpp"

#include <array>

namespace walk {
namespace {

using namespace std::chrono_literals;

constexpr std::uint32_t loopback = 0x7F000001;
constexpr std::uint16_t last_discovered_port = netcore::default_port + 9;
constexpr int seats_for_people = 32;
constexpr netcore::Duration bot_period = 10ms;
constexpr std::array bot_names{"Acorn", "Basil", "Clover", "Daisy", "Elm",    "Fern",
                               "Gorse", "Hazel", "Ivy",    "Kelp",  "Laurel", "Moss"};

netcore::Server open_server(const Plan& plan, netcore::MemoryNetwork* network) {
  netcore::ServerOptions options{.bind = "127.0.0.1", .port = plan.port.value_or(0), .password = plan.password};
  if (network != nullptr) return netcore::Server{options, network->listen({loopback, netcore::default_port})};
  if (plan.server != Plan::Server::lan) return netcore::Server{options};

  options.bind = netcore::ServerOptions{}.bind;
  options.discoverable = true;
  options.name = plan.names.empty() ? "Walk" : plan.names.front();
  if (plan.port) return netcore::Server{options};
  for (options.port = netcore::default_port;; ++options.port) {
    try {
      return netcore::Server{options};
    } catch (const std::runtime_error&) {
      if (options.port == last_discovered_port) throw;
    }
  }
}

std::string bot_name(std::size_t index) {
  const std::size_t lap = index / bot_names.size();
  return bot_names[index % bot_names.size()] + (lap == 0 ? "" : " " + std::to_string(lap + 1));
}

}  // namespace

LocalServer::LocalServer(const Plan& plan, netcore::MemoryNetwork* network)
    : network_{network},
      server_{open_server(plan, network)},
      listening_address_{server_.address()},
      password_{plan.password},
      room_password_{plan.room_password},
      bot_count_{static_cast<std::size_t>(plan.bots)} {
  server_.host(Walk{}, plan.settings, {.rooms = {.size = seats_for_people + plan.bots, .modes = netcore::Mode::both}});
}

netcore::Address LocalServer::address() const { return {loopback, listening_address_.port}; }

void LocalServer::update(netcore::Time now) {
  server_.update(now);
  // The bots wait for the host, whose room they join.
  while (const auto event = server_.poll()) {
    if (event->kind == netcore::ServerEvent::Kind::room_opened) add_bots(event->room, now);
  }

  if (now < bots_due_) return;
  bots_due_ = now + bot_period;
  for (BotPlayer& bot : bots_) {
    bot.client.set_input(bot.brain.input_at(now - bots_began_));
    bot.client.update(now);
  }
}

void LocalServer::add_bots(const std::string& room, netcore::Time now) {
  if (bots_.empty()) bots_began_ = now;
  while (bots_.size() < bot_count_) {
    netcore::ClientOptions options{
        .address = netcore::to_string(address()),
        .mode = netcore::Mode::state,
        .join = netcore::JoinOptions{.room = room, .names = {bot_name(bots_.size())}, .room_password = room_password_},
        .password = password_,
        .tuning = {.predict = false, .interpolate = false}};
    netcore::Client<Walk> client{std::move(options), {}, network_ != nullptr ? network_->open() : nullptr};
    bots_.push_back({std::move(client), Bot{bots_.size() + 1}});
  }
}

void LocalServer::stop() {
  server_.stop("the host has left the game");
  const netcore::Time limit = netcore::now() + 1s;
  while (!server_.stopped() && netcore::now() < limit) {
    wait(2ms);
    update(netcore::now());
  }
}

}  // namespace walk
