#include <chrono>
#include <random>
#include <stdexcept>

#include "common/example.hpp"
#include "duel/duel.hpp"

namespace duel {
namespace {

using namespace std::chrono_literals;
using example::require;

void fight(const std::string& address, const std::string& room) {
  Client client{{.address = address, .join = netcore::JoinOptions{.room = room, .wishes = room_wishes}}};
  netcore::Dice dice{std::random_device{}()};
  netcore::Time next_picture;
  while (example::keep_going()) {
    client.wait(10ms);
    const netcore::Time now = netcore::now();
    play(client, dice, now);
    client.update(now);
    if (client.why_out()) throw std::runtime_error{client.why_out()->text};
    if (client.predicted() && now >= next_picture) {
      example::say(draw(client.predicted()->shared));
      next_picture = now + 250ms;
    }
  }
  example::say("desyncs: " + std::to_string(client.stats().desyncs));
  client.leave();
  example::hang_up(client);
}

void check() {
  netcore::testing::Match<Duel> match{{.players = 0,
                                       .link = netcore::LinkConditions::even(30ms, 0.05),
                                       .relay = true,
                                       .encrypt = true,
                                       .network = netcore::testing::Network::loopback}};
  netcore::ClientOptions options = match.client_options();
  options.join->wishes = room_wishes;
  match.add_client(options);
  match.add_client(options);
  netcore::Dice dice{1};
  match.drive([&](std::size_t /*index*/, Client& client) { play(client, dice, match.now()); });

  require(match.settle(30s), "two bots meet in a relay room, at 5% loss");
  match.run(1s);
  const netcore::PlayerId player = match.client(1).player();
  match.restart(1, netcore::Base::history);
  require(match.settle(30s), "both agree after one crashed, and replayed the room's history");
  require(match.client(1).player() == player, "it has the same seat");
  match.run(1s);

  example::say(draw(match.client(0).predicted()->shared));
  require(match.settle(30s), "both had the same " + std::to_string(sizeof(State)) + " bytes on every confirmed tick");
  require(match.server().stats().desyncs == 0, "the relay found their hashes equal");
}

}  // namespace
}  // namespace duel

int main(int argc, char** argv) {
  std::string address = "127.0.0.1";
  std::string room = "main";
  return example::run(
      {.name = "example-duel",
       .description =
           "One side of a fighting game, played by a bot. Start netcore-server --relay, and then two of these.",
       .flags = {{"--connect", &address, "The relay, as HOST[:PORT]"}, {"--room", &room, "Where the two meet"}},
       .run = [&] { duel::fight(address, room); },
       .check = duel::check},
      argc, argv);
}
