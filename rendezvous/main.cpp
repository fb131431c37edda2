// netcore-rendezvous: gives hosts their join codes, and introduces guests to them.
#include <iostream>

#include "cli/flags.hpp"
#include "cli/program.hpp"
#include "netcore/rendezvous.hpp"

namespace {

using namespace netcore;

struct Flags {
  std::string bind = "::";
  int port = default_rendezvous_port;
  RendezvousLimits limits;
  std::optional<Duration> run_time;
};

void add_flags(CLI::App& app, Flags& flags) {
  app.option_defaults()->always_capture_default();
  app.add_option("--bind", flags.bind, "The address to listen on; :: is all of IPv6 and IPv4")->type_name("ADDR");
  app.add_option("--port", flags.port, "The UDP port; 0 picks a free one")->check(CLI::Range(0, 65535));
  const auto limit = [&app](const std::string& flag, int& value, const std::string& help) {
    app.add_option(flag, value, help)->check(CLI::Range(1, 1'000'000'000));
  };
  RendezvousLimits& limits = flags.limits;
  limit("--hosts", limits.hosts, "The most hosts that it keeps");
  limit("--hosts-per-address", limits.hosts_per_address, "The same, from one address");
  limit("--tunnels", limits.tunnels, "The most tunnels at one time");
  limit("--tunnels-per-address", limits.tunnels_per_address, "The same, for the guests at one address");
  limit("--tunnel-bytes-per-second", limits.tunnel_bytes_per_second, "What one tunnel carries each way");
  limit("--requests-per-second", limits.requests_per_second, "From one address");
  limit("--wrong-codes-per-minute", limits.wrong_codes_per_minute, "From one address");
  cli::add_seconds(app, "--seconds", flags.run_time, "Stop after this long");
}

// No code is ever logged: it lets its holder into a game.
void log(const RendezvousStats& stats) {
  std::cerr << "hosts=" << stats.hosts << " tunnels=" << stats.tunnels << " lookups=" << stats.lookups
            << " wrong_codes=" << stats.wrong_codes << " tunnelled_bytes=" << stats.tunnelled_bytes
            << " rejected=" << stats.rejected << std::endl;
}

int serve(const Flags& flags, Time start) {
  constexpr std::chrono::minutes log_period{1};
  const Address address = resolve(flags.bind, static_cast<std::uint16_t>(flags.port));
  if (address.port != flags.port)
    throw std::invalid_argument{"--bind takes the address alone: the port goes in --port"};
  RendezvousServer server{open_udp(address), flags.limits};
  std::cout << "listening on " << to_string(server.address()) << std::endl;

  const Time end = flags.run_time ? start + *flags.run_time : Time::max();
  for (Time next_log = start + log_period; !cli::stop_requested() && now() < end;) {
    server.wait();
    server.update(now());
    if (now() < next_log) continue;
    log(server.stats());
    next_log = now() + log_period;
  }
  log(server.stats());
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  const Time start = now();
  Flags flags;
  return cli::run_program({.name = "netcore-rendezvous",
                           .description = "Gives hosts join codes, and tunnels for guests who get no direct path.",
                           .add_flags = [&](CLI::App& app) { add_flags(app, flags); },
                           .run = [&] { return serve(flags, start); }},
                          argc, argv);
}
