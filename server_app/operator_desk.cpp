#include "server_app/operator_desk.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "cli/program.hpp"
#include "netcore/text.hpp"
#include "server_app/hosting.hpp"
#include "server_app/listings.hpp"
#include "server_app/reload.hpp"

namespace netcore::server_app {
namespace {

const std::string& word_of(const ControlRequest& request, std::size_t index) { return request.words.at(index); }

// Digits alone, so that no name is looked up.
Address address_in(const std::string& text) {
  const bool is_ipv6 = std::ranges::count(text, ':') > 1;
  if (text.empty() ||
      text.find_first_not_of(is_ipv6 ? "0123456789abcdefABCDEF:.[]" : "0123456789.:") != std::string::npos) {
    throw std::invalid_argument{in_quotes(text) + " is no IP address"};
  }
  return resolve(text);
}

}  // namespace

void OperatorDesk::take(ControlSocket::Call call) {
  const ControlRequest& request = call.request;
  LogFields fields{{"command", request.command}};
  try {
    if (request.command == "rooms") return call.reply.set_value({0, list_rooms(server_, request.json)});
    if (request.command == "players") return call.reply.set_value({0, list_players(server_, request.json)});
    if (request.command == "bans") return call.reply.set_value({0, list_bans(server_, request.json)});

    const std::string text = obey(request, fields);
    log_.write(LogLevel::info, "ctl", fields);
    if (request.to.empty()) return call.reply.set_value({0, text});
    waiting_.push_back({request.command == "move" ? full_name(word_of(request, 0)) : "", std::move(call.reply)});
  } catch (const std::exception& error) {
    fields.push_back({"text", error.what()});
    log_.write(LogLevel::warning, "ctl_failed", fields);
    call.reply.set_value({cli::status_for(error), error.what()});
  }
}

std::string OperatorDesk::obey(const ControlRequest& request, LogFields& fields) {
  const std::string& command = request.command;
  if (!request.to.empty()) fields.push_back({"address", request.to});
  if (command == "reload") return reload_config();
  if (command == "say") {
    server_.announce(word_of(request, 0));
    fields.push_back({"text", word_of(request, 0)});
  } else if (command == "unban") {
    fields.push_back({"address", word_of(request, 0)});
    if (!server_.unban(address_in(word_of(request, 0))))
      throw std::runtime_error{word_of(request, 0) + " is not banned"};
  } else if (command == "drain") {
    request.cancel ? server_.stop_draining() : server_.drain(request.to);
    if (request.cancel) fields.push_back({"text", "cancelled"});
  } else if (command == "move" || command == "close") {
    const std::string room = full_name(word_of(request, 0));
    fields.push_back({"room", room});
    command == "move" ? server_.move_room(room, request.to) : close(room);
  } else {
    act_on_player(request, fields);
  }
  return "";
}

void OperatorDesk::act_on_player(const ControlRequest& request, LogFields& fields) {
  const std::string room = full_name(word_of(request, 0));
  const std::vector<PlayerListing> players = server_.players();
  const auto seat = std::ranges::find_if(players, [&](const PlayerListing& one) {
    return one.room == room && std::to_string(one.player.value) == word_of(request, 1);
  });
  if (seat == players.end()) {
    throw std::runtime_error{"the room " + in_quotes(room) + " has no player " + in_quotes(word_of(request, 1)) +
                             ": `ctl players` gives the numbers"};
  }
  fields.insert(fields.end(), {{"room", room}, {"player", seat->player.value}, {"name", seat->name}});
  if (seat->address) fields.push_back({"address", to_string(*seat->address)});
  const std::string& why = word_of(request, 2);
  if (!is_printable(why)) throw std::invalid_argument{"a reason is one line, with no control characters"};
  if (!why.empty()) fields.push_back({"text", why});

  if (request.command == "kick") {
    server_.any_room(room)->kick(seat->player, "the server's operator removed you" + (why.empty() ? "" : ": " + why));
  } else if (request.command == "ban") {
    server_.ban(room, seat->player, why);
  } else if (request.command == "mute" || request.command == "unmute") {
    server_.any_room(room)->mute(seat->player, request.command == "mute");
  } else {
    throw std::invalid_argument{"this server has no command " + in_quotes(request.command)};
  }
}

std::string OperatorDesk::full_name(const std::string& room) const {
  const std::optional<AnyRoom> found = server_.any_room(room);
  if (!found) throw std::runtime_error{"there is no room " + in_quotes(room) + ": `ctl rooms` lists them"};
  return found->listing().name;
}

void OperatorDesk::close(const std::string& room) {
  server_.any_room(room)->close("the server's operator closed the room");
  for (const LobbyConfig& lobby : lobbies_to_host(current_)) {
    for (const std::string& standing : lobby.standing_rooms) {
      if (lobby.options.name + '/' + standing == room) keep_standing(server_, current_.program, lobby, standing);
    }
  }
}

std::string OperatorDesk::reload_config() {
  Config next = load_();
  const ReloadReport report = reload(server_, at_start_, current_, next);
  current_ = std::move(next);
  std::string text;
  for (const std::string& line : report.lines()) {
    log_.write(LogLevel::info, "reloaded", {{"text", line}});
    text += line + '\n';
  }
  for (const std::string& warning : current_.warnings) {
    log_.write(LogLevel::warning, "warning", {{"text", warning}});
    text += "warning: " + printable(warning) + '\n';
  }
  return text;
}

void OperatorDesk::note(const ServerEvent& event) {
  // Only the server that a room was offered to gives an address.
  const bool failed = event.kind == ServerEvent::Kind::move_failed && !event.address;
  if (!failed && event.kind != ServerEvent::Kind::room_moved) return;
  waiting_.remove_if([&](Waiting& one) {
    if (one.room != event.room && !(failed && one.room.empty())) return false;
    const char* rest = one.room.empty() ? "; the drain goes on trying until `ctl drain --cancel`" : "";
    one.reply.set_value(failed ? ControlReply{cli::exit_failure, event.room + ": " + event.text + rest}
                               : ControlReply{});
    return true;
  });
}

void OperatorDesk::update() {
  waiting_.remove_if([this](Waiting& one) {
    if (!one.room.empty() || !server_.drained()) return false;
    one.reply.set_value({});
    return true;
  });
}

}  // namespace netcore::server_app
