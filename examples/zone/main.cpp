#include <chrono>
#include <filesystem>
#include <stdexcept>

#include "common/example.hpp"
#include "zone/keeper.hpp"

namespace zone {
namespace {

using namespace std::chrono_literals;
using example::require;

void serve(const netcore::ServerOptions& options) {
  netcore::Server server{options};
  server.host(ServerRules{}, {}, lobby());
  Keeper keeper{server, options.data_dir};
  keeper.log = [](const netcore::ServerEvent& event) {
    example::say(std::string{name_of(event.kind)} + ' ' + event.name + ' ' + event.text);
    if (event.kind == netcore::ServerEvent::Kind::room_closed) throw std::runtime_error{event.text};
  };
  example::announce(server);
  while (example::keep_going()) {
    server.wait();
    server.update(netcore::now());
    keeper.update(netcore::now());
  }
  keeper.save();
  example::shut_down(server);
}

void check() {
  const example::ScratchFolder folder;
  std::optional<Keeper> keeper;
  netcore::testing::Match<ServerRules> match{
      {.players = 0,
       .mode = netcore::Mode::state,
       .link = netcore::LinkConditions::even(30ms, 0.05),
       .lobby = lobby(),
       .server = {.data_dir = folder.path()},
       .encrypt = true,
       .network = netcore::testing::Network::loopback,
       .on_start = [&](netcore::Server& server) { keeper.emplace(server, folder.path()); }}};
  match.serve([&](netcore::Server& /*server*/) { keeper->update(match.now()); });
  const auto arrive = [&match](const std::string& ticket) {
    netcore::ClientOptions options = match.client_options();
    options.join->ticket = ticket;
    return match.add_client(options);
  };

  const std::size_t red = arrive("red-ticket");
  const std::size_t stranger = arrive("forged-ticket");
  require(match.run_until([&] { return match.client(stranger).why_out().has_value(); }, 30s) &&
              match.client(stranger).why_out()->reason == netcore::Reason::refused,
          "a forged ticket is refused");
  match.crash(stranger);
  require(match.settle(30s), "a good one gets in after its look-up, at 5% loss");

  const netcore::PlayerId player = match.client(red).player();
  const auto gold = [&] { return character_of(match.world(), player)->gold; };
  match.room().submit({.x = 2, .y = 1, .gold = 100});
  match.drive([](std::size_t /*index*/, Client& client) { seek_gold(client); });
  require(match.run_until([&] { return gold() >= 100; }, 30s), "its bot opens a chest that the server's program made");

  match.crash(red);
  match.restart_server();
  const std::size_t back = arrive("red-ticket");
  arrive("green-ticket");
  require(match.settle(30s), "after a crash of both sides, two bots hold what the server holds");
  require(match.client(back).player() == player && gold() >= 100, "the ticket alone gave back the seat and the gold");
}

}  // namespace
}  // namespace zone

int main(int argc, char** argv) {
  netcore::ServerOptions options{.data_dir = "zone-data", .limits = {.journal_size = 1 << 20, .disk = 64 << 20}};
  return example::run(
      {.name = "example-zone",
       .description = "The server of a world that lasts. Visit it with example-zone-client.",
       .flags = {{"--bind", &options.bind, "The address to serve on"},
                 {"--port", &options.port, "The port to serve on; 0 picks a free one"},
                 {"--data-dir", &options.data_dir, "For the journal, the saved world and the characters"}},
       .run = [&options] { zone::serve(options); },
       .check = zone::check},
      argc, argv);
}
