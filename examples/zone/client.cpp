// A player of Zone. It links zone.cpp, and nothing of the server's rules or program.
#include <chrono>
#include <stdexcept>

#include "common/example.hpp"
#include "zone/zone.hpp"

namespace zone {
namespace {

void visit(const std::string& address, const std::string& ticket) {
  Client client{{.address = address, .mode = netcore::Mode::state, .join = netcore::JoinOptions{.ticket = ticket}}};
  std::optional<std::uint32_t> gold;
  while (example::keep_going()) {
    client.wait(std::chrono::milliseconds{50});
    seek_gold(client);
    client.update(netcore::now());
    if (client.why_out()) throw std::runtime_error{client.why_out()->text};

    while (const auto opened = client.poll_event()) example::say("found " + std::to_string(opened->event.gold));
    const Character* me = client.confirmed() ? character_of(*client.confirmed(), client.player()) : nullptr;
    if (me && std::exchange(gold, me->gold) != me->gold)
      example::say(me->account + " has " + std::to_string(me->gold) + " gold");
  }
  client.leave();
  example::hang_up(client);
}

}  // namespace
}  // namespace zone

int main(int argc, char** argv) {
  std::string address = "127.0.0.1";
  std::string ticket = "red-ticket";
  return example::run({.name = "example-zone-client",
                       .description = "A bot that gathers gold on an example-zone server.",
                       .flags = {{"--connect", &address, "The server's invite; on loopback its address will do"},
                                 {"--ticket", &ticket, "red-ticket, green-ticket or blue-ticket"}},
                       .run = [&] { zone::visit(address, ticket); }},
                      argc, argv);
}
