// walk-demo: reads the flags, and runs the window or lists the LAN's servers.
#include <iostream>
#include <thread>

#include "app/app.hpp"
#include "cli/flags.hpp"
#include "cli/platform/platform.hpp"
#include "cli/program.hpp"
#include "netcore/discovery.hpp"
#include "netcore/invite.hpp"
#include "netcore/replay.hpp"
#include "netcore/text.hpp"

namespace walk {
namespace {

using namespace std::chrono_literals;
using netcore::Mode;

struct Flags {
  AppOptions app;
  std::string room = "main";
  std::string name;
  std::string map;
  int players = 1;
  bool host = false;
  bool spectate = false;
  bool list = false;
  std::optional<int> port;
  std::optional<netcore::Duration> seconds;
  std::vector<int> size;  // width and height
  std::string screenshot;
};

void add_flags(CLI::App& cli, Flags& flags) {
  Plan& plan = flags.app.plan;
  auto* connect = cli.add_option("--connect", plan.address, "Join this server, by its address or invite")
                      ->type_name("HOST[:PORT][/KEY]");
  auto* rendezvous = cli.add_option("--rendezvous", plan.rendezvous, "The rendezvous server, for a join code")
                         ->type_name("HOST[:PORT]");
  auto* code = cli.add_option("--code", plan.code, "Join by this code, or with `any` a listed game")
                   ->needs(rendezvous)
                   ->excludes(connect);
  cli.add_flag("--encryption,!--no-encryption", plan.encrypt, "As on that server; on by default")->needs(connect);
  cli.add_option("--room", flags.room, "The room to join, as ROOM or LOBBY/ROOM")->capture_default_str();
  cli.add_option("--name", flags.name, "Your name");
  netcore::cli::add_password(cli, "--password", plan.password, "The server's password");
  netcore::cli::add_password(cli, "--room-password", plan.room_password,
                             "The room's password; it locks a room that you open");
  netcore::cli::add_choice(cli, "--mode", plan.mode,
                           {{"frame", Mode::frame}, {"state", Mode::state}, {"both", Mode::both}},
                           "The mode to start in; both by default");
  auto* players = cli.add_option("--players", flags.players, "Players on this machine")
                      ->check(CLI::Range(1, static_cast<int>(netcore::max_local_seats)));
  cli.add_flag("--spectate", flags.spectate, "Take no seat")->excludes(players);
  cli.add_flag("--list", flags.list, "Print the LAN's servers and exit");

  cli.add_flag("--host", flags.host, "Let the LAN join the built-in server")->excludes(connect, code);
  cli.add_option("--port", flags.port, "The built-in server's port; 0 picks a free one")
      ->check(CLI::Range(0, 65535))
      ->excludes(connect, code);
  cli.add_option("--bots", plan.bots, "Bots on the built-in server")
      ->check(CLI::Range(0, max_bots))
      ->capture_default_str();
  cli.add_option("--map", flags.map, "The built-in server's map: a name, a file or open:N")->excludes(connect, code);
  cli.add_option("--round-seconds", plan.settings.round_seconds, "Length of a round on the built-in server")
      ->check(CLI::Range(1, max_round_seconds))
      ->capture_default_str()
      ->excludes(connect, code);

  cli.add_option("--record", plan.replay_file, "Record the frame feed to this file")->type_name("FILE");
  cli.add_option("--replay", flags.app.replay, "Show this replay")->type_name("FILE")->excludes(connect, code);
  cli.add_option("--size", flags.size, "The window's size")
      ->delimiter('x')
      ->expected(2)
      ->type_name("WxH")
      ->check(CLI::Range(960, 7680).application_index(0))
      ->check(CLI::Range(540, 7680).application_index(1));
  cli.add_flag("--full-screen", flags.app.full_screen, "Start in full screen");
  cli.add_flag("--autoplay", flags.app.autoplay, "Let a bot steer your walker");
  netcore::cli::add_seconds(cli, "--seconds", flags.seconds, "Quit after this long, and print the overlay's figures");
  cli.add_option("--screenshot", flags.screenshot, "Save the last picture")->type_name("FILE.png");
  cli.add_option("--trace", flags.app.trace, "Write a line of JSON for each picture")->type_name("FILE");
}

int list_servers() {
  netcore::Discovery discovery;
  for (const netcore::Time end = netcore::now() + 1200ms; netcore::now() < end && !netcore::cli::stop_requested();) {
    discovery.update(netcore::now());
    std::this_thread::sleep_for(5ms);
  }
  for (const netcore::FoundServer& server : discovery.servers()) {
    std::cout << netcore::to_string(server.address) << ' ' << netcore::printable(server.name) << '\n';
  }
  return 0;
}

// A file that cannot be read is left as it is, and nothing is remembered in this run.
void recall_preferences(AppOptions& options) {
  try {
    options.preferences = load_preferences(preferences_file());
    options.preferences_file = preferences_file();
  } catch (const std::runtime_error& error) {
    std::cerr << "ignoring " << netcore::printable(error.what()) << '\n';
  }
}

AppOptions options_from(const Flags& flags) {
  AppOptions options = flags.app;
  recall_preferences(options);
  if (!flags.name.empty()) options.preferences.name = flags.name;
  if (!flags.size.empty()) options.window_size = SDL_Point{flags.size[0], flags.size[1]};

  Plan& plan = options.plan;
  if (flags.host) plan.server = Plan::Server::lan;
  if (!plan.address.empty() || !plan.code.empty()) plan.server = Plan::Server::remote;
  if (!plan.rendezvous.empty()) options.preferences.rendezvous = plan.rendezvous;
  if (flags.port) plan.port = static_cast<std::uint16_t>(*flags.port);
  if (!flags.map.empty()) plan.settings.map = load_map(flags.map);
  plan.room = flags.room;
  plan.seats_folder = seats_folder();
  plan.names = options.preferences.seat_names(flags.spectate ? 0 : flags.players);
  return options;
}

void check_folder_of(const std::string& file) {
  const std::filesystem::path folder = std::filesystem::path{file}.parent_path();
  if (folder.empty() || std::filesystem::is_directory(folder)) return;
  throw std::invalid_argument{"cannot write " + file + ": there is no folder " + folder.string()};
}

int play(const Flags& flags, netcore::Time began) {
  check_folder_of(flags.screenshot);
  check_folder_of(flags.app.plan.replay_file);
  const auto time_is_up = [&] { return flags.seconds && netcore::now() - began >= *flags.seconds; };

  App app{options_from(flags)};
  netcore::cli::platform::leave_own_console();
  while (app.run_picture() && !netcore::cli::stop_requested() && !time_is_up()) {
  }
  if (netcore::cli::stop_requested() || time_is_up()) app.keep_seats();
  if (!flags.screenshot.empty()) app.save_picture(flags.screenshot);
  if (flags.seconds || netcore::cli::stop_requested()) std::cout << app.figures() << std::flush;

  if (netcore::cli::stop_requested() || !time_is_up()) return 0;
  if (!app.failure().empty()) throw std::runtime_error{app.failure()};
  const Session* session = app.game() != nullptr ? &app.game()->session() : nullptr;
  if (session != nullptr && !session->has_joined() && session->plan().server == Plan::Server::remote) {
    throw std::runtime_error{"no answer from " + session->route().description()};
  }
  return 0;
}

int run(const Flags& flags, netcore::Time began) {
  try {
    return flags.list ? list_servers() : play(flags, began);
  } catch (const netcore::ReplayError& error) {
    throw std::invalid_argument{error.what()};
  }
}

}  // namespace
}  // namespace walk

int main(int argc, char** argv) {
  const netcore::Time began = netcore::now();
  walk::Flags flags;
  return netcore::cli::run_program(
      {.name = "walk-demo",
       .description = "Walk around one world, kept in step by frame sync and by state sync.",
       .add_flags = [&](CLI::App& cli) { walk::add_flags(cli, flags); },
       .run = [&] { return walk::run(flags, began); },
       .may_be_empty = {"--room"}},
      argc, argv);
}
