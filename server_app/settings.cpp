#include "server_app/settings.hpp"

#include <algorithm>
#include <charconv>
#include <stdexcept>
#include <utility>

#include "cli/password.hpp"
#include "cli/text.hpp"
#include "netcore/text.hpp"

namespace netcore::server_app {
namespace {

using std::chrono::milliseconds;
using std::chrono::seconds;
using std::filesystem::path;

constexpr std::int64_t million = 1'000'000;
constexpr std::int64_t kibibyte = 1 << 10;
constexpr std::int64_t pebibyte = std::int64_t{1} << 50;
constexpr std::int64_t seconds_in_a_year = std::int64_t{365} * 24 * 3600;

std::vector<std::string> split_at_commas(std::string_view list) {
  std::vector<std::string> words;
  for (std::size_t start = 0; start <= list.size();) {
    const std::size_t end = std::min(list.find(',', start), list.size());
    words.emplace_back(cli::trimmed(list.substr(start, end - start)));
    start = end + 1;
  }
  return words;
}

/// `names` are in the order of the enum's values.
template <class Enum>
Text choice(Enum& target, std::vector<std::string> names) {
  return {[&target, names = std::move(names)](const std::string& value) {
    const auto found = std::ranges::find(names, cli::lower_case(cli::trimmed(value)));
    if (found == names.end()) {
      std::string all;
      for (const std::string& name : names) all += (all.empty() ? "" : ", ") + name;
      throw std::invalid_argument{in_quotes(value) + " is none of " + all};
    }
    target = static_cast<Enum>(found - names.begin());
  }};
}

Words feeds(Mode& target) {
  return {[&target](const std::vector<std::string>& words) {
    if (words.empty()) throw std::invalid_argument{"a room needs a mode: frame, state or both"};
    std::optional<Mode> all;
    for (const std::string& word : words) {
      Mode mode{};
      choice(mode, {"frame", "state", "both"}).set(word);
      all = all && all != mode ? Mode::both : mode;
    }
    target = *all;
  }};
}

Text folder_name(std::string& target, const path& folder) {
  return {[&target, folder](const std::string& name) {
    if (cli::trimmed(name).empty()) throw std::invalid_argument{"it is empty; to keep nothing, leave it out"};
    if (!is_printable(name)) {
      throw std::invalid_argument{"it has a control character; in a config, put a path with \\ in single quotes"};
    }
    target = (folder / name).string();
  }};
}

// It is not looked up: a name may only resolve outside this network.
Text address_text(std::string& target) {
  return {[&target](const std::string& address) {
    if (address.empty() || address.find_first_of("/ ") != std::string::npos || !is_printable(address)) {
      throw std::invalid_argument{in_quotes(address) + " is no address, such as example.org or example.org:7777"};
    }
    target = address;
  }};
}

Text password(std::string& target) {
  return {[&target](const std::string& typed) { target = cli::normalized_password(typed); }};
}

Text password_file(std::string& target, const path& folder) {
  return {[&target, folder](const std::string& name) { target = cli::read_password_file(folder / name); }};
}

Settings room_settings(RoomOptions& rooms) {
  const auto usual = [](auto value) { return " (" + std::to_string(value) + ')'; };
  const std::string tick_rates = std::to_string(min_tick_rate) + " to " + std::to_string(max_tick_rate);
  return {
      {"tick_rate", "HZ", "Ticks a second, " + tick_rates + usual(rooms.tick_rate),
       number(rooms.tick_rate, min_tick_rate, max_tick_rate)},
      {"room_size", "N", "Seats in a room, up to 1000" + usual(rooms.size), number(rooms.size, 1, max_room_size)},
      {"spectators", "N", "Spectators in a room" + usual(rooms.spectators), number(rooms.spectators, 0, max_room_size)},
      {"modes", "frame,state", "The feeds that clients may take (" + std::string{name_of(rooms.modes)} + ')',
       feeds(rooms.modes)},
      {"seat_expiry", "S", "How long a seat waits for a player who dropped" + usual(rooms.seat_expiry / seconds{1}),
       number_as<seconds>(rooms.seat_expiry, 0, seconds_in_a_year)},
      {"room_expiry", "S",
       "How long an empty room stays open" + (rooms.room_expiry ? usual(*rooms.room_expiry / seconds{1}) : ""),
       number_as<seconds>(rooms.room_expiry, 0, seconds_in_a_year)},
      {"input_wait", "MS", "How long a tick waits for a late input" + usual(rooms.input_wait / milliseconds{1}),
       number_as<milliseconds>(rooms.input_wait, 0, 5000)},
  };
}

Settings joined(std::initializer_list<Settings> parts) {
  Settings all;
  for (const Settings& part : parts) all.insert(all.end(), part.begin(), part.end());
  return all;
}

}  // namespace

Settings top_level_settings(Config& config, const path& folder) {
  ServerOptions& server = config.server;
  const Settings network{
      {"bind", "ADDR", "The address to listen on (::, which is all of IPv6 and IPv4)", text(server.bind)},
      {"port", "N", "The UDP port; 0 picks a free one (7777)", number(server.port, 0, 65535)},
      {"public_address", "HOST[:PORT]", "What players dial, for the invite (an address of this machine)",
       address_text(config.public_address)},
      {"name", "TEXT", "Shown in LAN discovery", text(server.name)},
      {"discovery", "", "Answer LAN discovery, unless bound to loopback (on)", on_off(server.discoverable)},
      {"encryption", "", "Encrypt all traffic; clients must choose the same (on)", on_off(server.encrypt)},
      {"password", "TEXT", "Needed to join; NETCORE_PASSWORD gives it too", password(server.password)},
      {"password_file", "FILE", "Read the password from this file", password_file(server.password, folder)},
      {"max_players", "N", "Seats and spectators in all rooms, up to 4000 (256)",
       number(server.limits.players, 1, 4000)},
      {"max_per_address", "N", "Connections from one IP address; loopback is exempt (64)",
       number(server.limits.connections_per_address, 1, million)},
      {"max_bytes_per_second", "N", "The most that one client is sent; below it the rate follows its link (2000000)",
       number(server.limits.bytes_per_second, 2000, 1000 * million)},
      {"send_rate", "HZ", "Send at most this often, however fast a room ticks (every tick)",
       number(server.limits.send_rate, 4, max_tick_rate)},
      {"rendezvous", "HOST[:PORT]", "Get a join code from this rendezvous server", address_text(server.rendezvous)},
      {"listed", "", "Let anyone find this server, and its code, there", on_off(server.listed)},
      {"relay", "", "Add a lobby named relay, whose rooms take any game", on_off(config.add_relay)},
  };
  const Settings web{
      {"web_port", "N", "Take browsers on this TCP port, and serve them the page; 0 picks a free one",
       number_as<std::uint16_t>(config.web.port, 0, 65535)},
      {"web_bind", "ADDR", "The address for browsers (the same as --bind)", text(config.web.bind)},
      {"web_root", "DIR", "The page's files (those that were built or installed with the server)",
       folder_name(config.web.root, folder)},
      {"web_url", "URL", "Where a reverse proxy shows the page, for the link", text(config.web.url)},
  };
  const Settings operations{
      {"data_dir", "DIR", "Keep the key and the rooms' journals here; a restart resumes from it",
       folder_name(server.data_dir, folder)},
      {"control", "FILE", "The socket for ctl (control, in the data folder)", folder_name(config.control, folder)},
      {"fleet_secret_file", "FILE", "Servers whose files hold the same line may move rooms to each other",
       password_file(server.fleet_secret, folder)},
      {"log_format", "text|json", "How logs are written (text)", choice(config.log_format, {"text", "json"})},
      {"log_level", "info|warning|error", "The least that is logged (info)",
       choice(config.log_level, {"info", "warning", "error"})},
      {"metrics_port", "N", "Serve Prometheus metrics at /metrics; 0 picks a free port",
       number_as<std::uint16_t>(config.metrics_port, 0, 65535)},
      {"metrics_bind", "ADDR", "The address for metrics (127.0.0.1)", text(config.metrics_bind)},
      {"agones", "", "Report to the Agones sidecar", on_off(config.agones)},
      {"agones_idle", "S", "Ask Agones to end an allocated server that was empty this long; 0 for never (60)",
       number_as<seconds>(config.agones_idle, 0, seconds_in_a_year)},
      {"seconds", "S", "Stop after this long", number_as<seconds>(config.run_time, 0, seconds_in_a_year)},
  };
  LobbyConfig& lobby = config.defaults;
  return joined(
      {network, web, room_settings(lobby.options.rooms), config.program.configure(lobby.settings, folder), operations});
}

Settings lobby_settings(const AnyProgram& program, LobbyConfig& lobby, const path& folder) {
  const Settings own{
      {.key = "name", .kind = text(lobby.options.name)},
      {.key = "relay", .kind = on_off(lobby.relay)},
      {.key = "room_password", .kind = password(lobby.options.rooms.password)},
      {.key = "clients_open_rooms", .kind = on_off(lobby.options.clients_open_rooms)},
      {.key = "rooms", .kind = Words{[&lobby](const auto& names) { lobby.standing_rooms = names; }}},
  };
  return joined({own, room_settings(lobby.options.rooms), program.configure(lobby.settings, folder)});
}

Settings limit_settings(Limits& limits) {
  return {
      {.key = "rooms", .kind = number(limits.rooms, 1, million)},
      {.key = "seats_per_address", .kind = number(limits.seats_per_address, 1, million)},
      {.key = "rooms_per_address", .kind = number(limits.rooms_per_address, 0, million)},
      {.key = "handshakes_per_second", .kind = number(limits.handshakes_per_second, 1, million)},
      {.key = "half_open", .kind = number(limits.half_open, 1, million)},
      {.key = "name_size", .kind = number(limits.name_size, 1, kibibyte)},
      {.key = "message_size", .kind = number(limits.message_size, 256, max_reliable_size)},
      {.key = "command_size", .kind = number(limits.command_size, 0, max_command_size)},
      {.key = "packets_per_second", .kind = number(limits.packets_per_second, 1, million)},
      {.key = "commands_per_second", .kind = number(limits.commands_per_second, 1, million)},
      {.key = "requests_per_second", .kind = number(limits.requests_per_second, 1, million)},
      {.key = "history_per_minute", .kind = number(limits.history_per_minute, 0, million)},
      {.key = "send_queue", .kind = number(limits.send_queue, 16 * kibibyte, 1 << 30)},
      {.key = "log_memory", .kind = number(limits.log_memory, kibibyte, pebibyte)},
      {.key = "journal_size", .kind = number(limits.journal_size, kibibyte, pebibyte)},
      {.key = "disk", .kind = number(limits.disk, kibibyte, pebibyte)},
      {.key = "silence_timeout", .kind = number_as<seconds>(limits.silence_timeout, 1, 60)},
      {.key = "idle_timeout", .kind = number_as<seconds>(limits.idle_timeout, 1, million)},
  };
}

const Setting* find_setting(const Settings& settings, std::string_view key) {
  const auto found = std::ranges::find(settings, cli::lower_case(key), &Setting::key);
  return found == settings.end() ? nullptr : &*found;
}

std::string Setting::flag() const {
  std::string name{key};
  std::ranges::replace(name, '_', '-');
  return "--" + name;
}

std::string Setting::expectation() const {
  if (const auto* range = std::get_if<Number>(&kind)) {
    return "a whole number from " + std::to_string(range->least) + " to " + std::to_string(range->most);
  }
  if (std::holds_alternative<Switch>(kind)) return "true or false";
  return std::holds_alternative<Text>(kind) ? "a text in quotes" : "a text in quotes, or an array of them";
}

void Setting::set_from(std::string_view value) const {
  const auto unexpected = [&] { return std::invalid_argument{in_quotes(value) + " is not " + expectation()}; };

  if (const auto* range = std::get_if<Number>(&kind)) {
    std::int64_t whole = 0;
    const char* const end = value.data() + value.size();
    const auto read = std::from_chars(value.data(), end, whole);
    if (read.ec != std::errc{} || read.ptr != end || whole < range->least || whole > range->most) throw unexpected();
    range->set(whole);
  } else if (const auto* toggle = std::get_if<Switch>(&kind)) {
    if (value != "true" && value != "false") throw unexpected();
    toggle->set(value == "true");
  } else if (const auto* words = std::get_if<Words>(&kind)) {
    words->set(split_at_commas(value));
  } else {
    std::get<Text>(kind).set(std::string{value});
  }
}

}  // namespace netcore::server_app
