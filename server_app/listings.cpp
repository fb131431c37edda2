#include "server_app/listings.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <vector>

#include "netcore/text.hpp"

namespace netcore::server_app {
namespace {

using Json = nlohmann::ordered_json;

std::string cell_of(const std::string& column, const Json& value) {
  if (value.is_null()) return "-";
  if (value.is_boolean()) return value.get<bool>() ? "yes" : "no";
  if (!value.is_string()) return value.dump();
  const auto& text = value.get_ref<const std::string&>();
  const bool is_anybodys = column == "name" || column == "why" || text.find_first_of(" \"\\") != std::string::npos;
  return is_anybodys ? in_quotes(text) : printable(text);
}

std::string as_table(const Json& rows) {
  if (rows.empty()) return "none\n";
  std::vector<std::string> lines(rows.size() + 1);
  for (const auto& column : rows.front().items()) {
    const std::size_t width = std::ranges::max(lines, {}, &std::string::size).size();
    for (std::size_t line = 0; line < lines.size(); ++line) {
      if (width > 0) lines[line].resize(width + 2, ' ');
      lines[line] += line == 0 ? column.key() : cell_of(column.key(), rows[line - 1].at(column.key()));
    }
  }
  std::string table;
  for (const std::string& line : lines) table += line + '\n';
  return table;
}

// In ASCII, so that no character can act on a terminal.
std::string shown(const Json& rows, bool json) {
  return json ? rows.dump(-1, ' ', true, Json::error_handler_t::replace) + '\n' : as_table(rows);
}

std::string without_port(const Address& address) {
  const std::string text = to_string(address);
  const std::size_t brackets = address.ipv6 ? 1 : 0;
  return text.substr(brackets, text.rfind(':') - 2 * brackets);
}

}  // namespace

std::string list_rooms(const Server& server, bool json) {
  Json rows = Json::array();
  for (const LobbyListing& lobby : server.lobbies()) {
    for (const RoomListing& room : lobby.rooms) {
      rows.push_back({{"room", room.name},
                      {"players", room.players},
                      {"size", room.size},
                      {"spectators", room.spectators},
                      {"tick_rate", room.tick_rate},
                      {"modes", name_of(room.modes)},
                      {"locked", room.locked}});
    }
  }
  return shown(rows, json);
}

std::string list_players(const Server& server, bool json) {
  Json rows = Json::array();
  for (const PlayerListing& seat : server.players()) {
    rows.push_back({{"room", seat.room},
                    {"player", seat.player.value},
                    {"address", seat.address ? Json(to_string(*seat.address)) : Json()},
                    {"connected", seat.connected},
                    {"round_trip_ms", seat.round_trip / std::chrono::milliseconds{1}},
                    {"loss_percent", std::round(seat.loss * 1000) / 10},
                    {"bot", seat.is_bot},
                    {"muted", seat.muted},
                    {"name", seat.name}});
  }
  return shown(rows, json);
}

std::string list_bans(const Server& server, bool json) {
  Json rows = Json::array();
  for (const Ban& ban : server.bans()) rows.push_back({{"address", without_port(ban.address)}, {"why", ban.why}});
  return shown(rows, json);
}

}  // namespace netcore::server_app
