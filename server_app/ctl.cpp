#include "server_app/ctl.hpp"

#include <CLI/CLI.hpp>
#include <iostream>
#include <stdexcept>

#include "cli/program.hpp"
#include "netcore/transport.hpp"

namespace netcore::server_app {

void add_ctl_command(CLI::App& app, CtlCommand& given) {
  CLI::App& ctl = *app.add_subcommand("ctl", "Give a running server a command")->require_subcommand(1);
  auto* control = ctl.add_option("--control", given.control, "The server's socket")->type_name("FILE");
  ctl.add_option("--data-dir", given.data_dir, "In place of that, its data folder")
      ->type_name("DIR")
      ->excludes(control);

  ControlRequest& request = given.request;
  request.words.resize(3);
  // A last word in lower case may be left out.
  const auto command = [&](const std::string& name, const std::vector<std::string>& words, const std::string& help) {
    CLI::App* added = ctl.add_subcommand(name, help)->fallthrough();
    added->parse_complete_callback([&request, name] { request.command = name; });
    for (std::size_t index = 0; index < words.size(); ++index) {
      added->add_option(words[index], request.words[index])->required(words[index] != "why");
    }
    return added;
  };
  command("rooms", {}, "List the rooms")->add_flag("--json", request.json);
  command("players", {}, "List the players, with address, round trip and loss")->add_flag("--json", request.json);
  command("bans", {}, "List the banned addresses")->add_flag("--json", request.json);
  command("kick", {"ROOM", "PLAYER", "why"}, "Take a player's seat away");
  command("mute", {"ROOM", "PLAYER"}, "Refuse a player's chat");
  command("unmute", {"ROOM", "PLAYER"}, "Allow it again");
  command("ban", {"ROOM", "PLAYER", "why"}, "Kick a player, and keep their address out");
  command("unban", {"ADDRESS"}, "Let an address in again");
  command("say", {"TEXT"}, "Show a line to everyone");
  command("close", {"ROOM"}, "End a room's match; a room that the config names opens afresh");
  command("reload", {}, "Read the config again, as SIGHUP does");
  CLI::App* move = command("move", {"ROOM"}, "Move a room to another server while it plays");
  move->add_option("--to", request.to, "That server's game port")->type_name("HOST:PORT")->required();
  CLI::App* drain = command("drain", {}, "Take no new rooms, and exit when none is left");
  auto* to = drain->add_option("--to", request.to, "Move the rooms to this server")->type_name("HOST:PORT");
  drain->add_flag("--cancel", request.cancel, "Take new rooms again")->excludes(to);
}

void run_ctl(CtlCommand given) {
  if (given.control.empty() && given.data_dir.empty()) throw std::invalid_argument{"ctl needs --control or --data-dir"};
  // Here, as a look-up in the server would hold up its ticks.
  if (!given.request.to.empty()) given.request.to = to_string(resolve(given.request.to));
  const ControlReply reply =
      ask_server(given.control.empty() ? default_control_path(given.data_dir) : given.control, given.request);
  if (reply.status == cli::exit_bad_usage) throw std::invalid_argument{reply.text};
  if (reply.status != 0) throw std::runtime_error{reply.text};
  std::cout << reply.text;
}

}  // namespace netcore::server_app
