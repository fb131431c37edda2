#include "server_app/reload.hpp"

#include <algorithm>
#include <set>

#include "netcore/text.hpp"
#include "server_app/hosting.hpp"
#include "server_app/settings.hpp"

namespace netcore::server_app {
namespace {

enum class Effect : std::uint8_t { at_once, for_new_rooms, after_restart };

bool is_one_of(std::string_view key, std::initializer_list<std::string_view> keys) {
  return std::ranges::find(keys, key) != keys.end();
}

const LobbyConfig* lobby_named(const std::vector<LobbyConfig>& lobbies, const std::string& name) {
  const auto found = std::ranges::find(lobbies, name, [](const LobbyConfig& lobby) { return lobby.options.name; });
  return found == lobbies.end() ? nullptr : &*found;
}

Effect effect_of(const GivenKey& given, const Config& at_start, const Config& next) {
  const auto& [table, key] = given;
  if (table == "limits") {
    if (is_one_of(key, {"handshakes_per_second", "half_open", "send_queue", "journal_size", "disk"})) {
      return Effect::after_restart;
    }
    return key == "log_memory" ? Effect::for_new_rooms : Effect::at_once;
  }
  if (!table.empty())
    return is_one_of(key, {"name", "relay", "rooms", "clients_open_rooms"}) ? Effect::at_once : Effect::for_new_rooms;
  if (is_one_of(key, {"name", "password", "password_file", "fleet_secret_file", "public_address", "relay"})) {
    return Effect::at_once;
  }
  // The table of connections has its size from the start.
  if (key == "max_players" && next.server.limits.players <= at_start.server.limits.players) return Effect::at_once;
  if (key == "listed" && !at_start.server.rendezvous.empty()) return Effect::at_once;
  LobbyConfig lobby = next.defaults;
  return find_setting(lobby_settings(next.program, lobby), key) ? Effect::for_new_rooms : Effect::after_restart;
}

std::set<GivenKey> keys_that_differ(const GivenValues& one, const GivenValues& other) {
  std::vector<std::pair<GivenKey, std::string>> differences;
  std::ranges::set_symmetric_difference(one, other, std::back_inserter(differences));
  std::set<GivenKey> keys;
  for (const auto& [key, value] : differences) keys.insert(key);
  return keys;
}

void sort_keys(const Config& at_start, const Config& current, const Config& next, ReloadReport& report) {
  const auto name_of = [](const GivenKey& key) {
    return key.first.empty() ? key.second : key.first + '.' + key.second;
  };
  for (const GivenKey& key : keys_that_differ(current.given, next.given)) {
    const Effect effect = effect_of(key, at_start, next);
    if (key.first.empty() && next.overridden.contains(key.second)) {
      report.overridden.push_back(key.second);
    } else if (effect != Effect::after_restart) {
      (effect == Effect::at_once ? report.at_once : report.for_new_rooms).push_back(name_of(key));
    }
  }
  for (const GivenKey& key : keys_that_differ(at_start.given, next.given)) {
    const bool is_overridden = key.first.empty() && next.overridden.contains(key.second);
    if (!is_overridden && effect_of(key, at_start, next) == Effect::after_restart)
      report.after_restart.push_back(name_of(key));
  }

  // A key that names a file changes with the file too.
  const auto note = [&report](const std::string& key) {
    if (std::ranges::none_of(report.at_once, [&](const std::string& known) { return known.starts_with(key); })) {
      report.at_once.push_back(key);
    }
  };
  if (next.server.password != current.server.password) note("password");
  if (next.server.fleet_secret != current.server.fleet_secret) note("fleet_secret_file");
}

void change_lobby(Server& server, const AnyProgram& program, const LobbyConfig* before, const LobbyConfig& lobby,
                  const LobbyListing& running, ReloadReport& report) {
  lobby.relay ? server.set_relay_lobby(lobby.options) : program.set_lobby(server, lobby.settings, lobby.options);
  if (!before) return;
  const RoomOptions& was = before->options.rooms;
  const RoomOptions& is = lobby.options.rooms;
  const bool has_other_settings = !lobby.relay && program.pack(before->settings) != program.pack(lobby.settings);
  if (has_other_settings && report.for_new_rooms.empty())
    report.for_new_rooms.emplace_back("a file that the settings name");
  if (!has_other_settings && was == is) return;
  for (const RoomListing& room : running.rooms) report.open_rooms.push_back(room.name);
}

void change_lobbies(Server& server, const Config& current, const Config& next, ReloadReport& report) {
  const std::vector<LobbyConfig> before = lobbies_to_host(current);
  const std::vector<LobbyConfig> wanted = lobbies_to_host(next);
  const std::vector<LobbyListing> running = server.lobbies();
  for (const LobbyListing& lobby : running) {
    if (lobby_named(wanted, lobby.name)) continue;
    report.after_restart.push_back("the end of the lobby " + lobby.name + " (`ctl close` its rooms first)");
    for (auto* keys : {&report.at_once, &report.for_new_rooms}) {
      std::erase_if(*keys, [&](const std::string& key) { return key.starts_with("lobby." + lobby.name + '.'); });
    }
  }
  for (const LobbyConfig& lobby : wanted) {
    const LobbyConfig* earlier = lobby_named(before, lobby.options.name);
    const auto listing = std::ranges::find(running, lobby.options.name, &LobbyListing::name);
    if (listing == running.end()) {
      host_lobby(server, next.program, lobby);
    } else if (listing->game.empty() != lobby.relay) {
      report.after_restart.push_back("lobby." + lobby.options.name + ".relay");
      continue;
    } else {
      change_lobby(server, next.program, earlier, lobby, *listing, report);
    }
    for (const std::string& room : lobby.standing_rooms) {
      const bool is_new = !earlier || std::ranges::count(earlier->standing_rooms, room) == 0;
      if (is_new && !server.any_room(lobby.options.name + '/' + room)) keep_standing(server, next.program, lobby, room);
    }
  }
}

std::string with_commas(const std::vector<std::string>& words) {
  constexpr std::size_t most_shown = 20;
  std::string text;
  for (std::size_t index = 0; index < std::min(words.size(), most_shown); ++index) {
    text += (index == 0 ? "" : ", ") + printable(words[index]);
  }
  return words.size() > most_shown ? text + " and " + std::to_string(words.size() - most_shown) + " more" : text;
}

}  // namespace

std::vector<std::string> ReloadReport::lines() const {
  std::vector<std::string> lines;
  const auto add = [&lines](const std::string& before, const std::vector<std::string>& words, const char* after) {
    if (!words.empty()) lines.push_back(before + with_commas(words) + after);
  };
  add("took effect: ", at_once, "");
  add("took effect for rooms that open from now on: ", for_new_rooms, "");
  add("these rooms keep what they opened with: ", open_rooms, "; `ctl close ROOM` ends a room's match and applies it");
  add("not applied: ", after_restart, "; restart the server, after `ctl drain --to` if nobody is to notice");
  add("not applied, as a flag wins: ", overridden, "; restart the server without it");
  if (lines.empty()) lines.emplace_back("nothing has changed");
  return lines;
}

ReloadReport reload(Server& server, const Config& at_start, const Config& current, const Config& next) {
  check_config(next);
  ReloadReport report;
  sort_keys(at_start, current, next, report);

  ServerOptions options = live_options(server, next);
  const Limits& first = at_start.server.limits;
  options.listed = options.listed && !at_start.server.rendezvous.empty();
  options.limits.players = std::min(options.limits.players, first.players);
  options.limits.send_queue = first.send_queue;
  options.limits.bytes_per_second = first.bytes_per_second;
  options.limits.send_rate = first.send_rate;
  server.set_options(options);
  change_lobbies(server, current, next, report);
  return report;
}

}  // namespace netcore::server_app
