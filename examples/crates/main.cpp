#include <deque>
#include <stdexcept>

#include "common/example.hpp"
#include "crates/check.hpp"
#include "crates/crates.hpp"
#include "crates/window.hpp"
#include "netcore/link_simulator.hpp"

namespace crates {
namespace {

struct Flags {
  bool serve = false;
  std::string connect;
  std::string crash_folder;
  std::uint16_t round_trip = 100;
  netcore::ServerOptions server;
};

void serve(const Flags& flags) {
  netcore::Server server{flags.server};
  host(server);
  example::announce(server);
  while (example::keep_going()) {
    server.wait();
    server.update(netcore::now());
  }
  example::shut_down(server);
}

void play([[maybe_unused]] const std::string& address, [[maybe_unused]] const std::function<void()>& each_picture) {
#ifdef CRATES_HAS_WINDOW
  Client client{{.address = address}};
  play_in_window(client, each_picture);
  client.leave();
  client.update(netcore::now());
#else
  throw std::invalid_argument{"this build has no window: give --serve or --check, or run scripts/build for one"};
#endif
}

void play_with_bots(const Flags& flags) {
  netcore::Server server{{.bind = "127.0.0.1", .port = 0}};
  host(server);
  const std::string address = to_string(server.address());
  std::deque<Client> bots;
  while (bots.size() < 3) bots.emplace_back(netcore::ClientOptions{.address = address, .tuning = {.predict = false}});
  netcore::LinkSimulator link{server.address(),
                              netcore::LinkConditions::even(std::chrono::milliseconds{flags.round_trip})};
  play(to_string(link.address()), [&] {
    link.update(netcore::now());
    server.update(netcore::now());
    link.update(netcore::now());
    for (Client& bot : bots) {
      play_as_bot(bot);
      bot.update(netcore::now());
    }
  });
}

void run(const Flags& flags) {
  if (!flags.crash_folder.empty()) play_until_killed(flags.crash_folder);
  if (flags.serve) return serve(flags);
  if (flags.connect.empty()) return play_with_bots(flags);
  play(flags.connect, [] {});
}

}  // namespace
}  // namespace crates

int main(int argc, char** argv) {
  crates::Flags flags;
  return example::run(
      {.name = "example-crates",
       .description = "Football among 200 crates. With no flags, you and three bots play on this machine.",
       .flags = {{"--connect", &flags.connect, "Play on the server at HOST[:PORT], or by its invite"},
                 {"--rtt", &flags.round_trip, "Milliseconds of round trip, with bots"},
                 {"--serve", &flags.serve, "Be a server, with no window"},
                 {"--bind", &flags.server.bind, "The address to serve on"},
                 {"--port", &flags.server.port, "The port to serve on; 0 picks a free one"},
                 {"--data-dir", &flags.server.data_dir, "Keep journals here, and resume from them"},
                 {"--crash-in", &flags.crash_folder, "For --check: journal a match in this folder, and crash"}},
       .run = [&flags] { crates::run(flags); },
       .check = [argv] { crates::check(argv[0]); }},
      argc, argv);
}
