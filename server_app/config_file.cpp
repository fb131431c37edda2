#include "server_app/config_file.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <set>
#include <sstream>
#include <stdexcept>
#include <utility>

#include "cli/file.hpp"
#include "cli/text.hpp"
#include "netcore/text.hpp"
#include "server_app/settings.hpp"

namespace netcore::server_app {
namespace {

constexpr std::string_view limits_key = "limits";
constexpr std::string_view lobby_key = "lobby";
constexpr std::string_view version_key = "version";
constexpr std::int64_t format_version = 1;

constexpr std::size_t max_config_size = 1 << 20;
constexpr std::size_t max_lobbies = 1024;
// The parser recurses once for each part of a dotted key, and has no limit of its own.
constexpr std::ptrdiff_t max_dots = 10'000;
constexpr std::size_t longest_key_shown = 64;

// A flag that gives the password in one way replaces a key that gives it in the other.
std::string subject_of(std::string_view key) {
  const std::string lower = cli::lower_case(key);
  return lower == "password_file" ? "password" : lower;
}

// Top-level keys that are no flags.
bool is_only_in_files(std::string_view key) {
  const std::string lower = cli::lower_case(key);
  return lower == limits_key || lower == lobby_key || lower == version_key;
}

// Version 1 of the config lets an empty text stand for "none". The result is what that means, for a warning.
std::optional<std::string> meaning_of_empty(const std::string& key) {
  if (key == "password") return "anyone may join";
  if (key == "room_password") return "its rooms are not locked";
  if (key == "data_dir") return "nothing is kept";
  return std::nullopt;
}

// TOML puts a key in whichever table was opened last, so a right key in a wrong place is a common mistake.
std::string hint_for(std::string_view key, const Settings& here, bool top_level, const AnyProgram& program) {
  std::vector<std::string> valid;
  for (const Setting& setting : here) valid.push_back(setting.key);
  if (top_level) valid.insert(valid.end(), {std::string{limits_key}, std::string{lobby_key}, std::string{version_key}});
  std::string nearest = "the nearest valid key is " + in_quotes(cli::nearest(key, valid));

  Config any{program};
  if (find_setting(top_level_settings(any), key) || cli::lower_case(key) == version_key)
    return "it belongs above the first table; here " + nearest;
  if (find_setting(limit_settings(any.server.limits), key)) return "it belongs under [limits]; here " + nearest;
  if (find_setting(lobby_settings(program, any.defaults), key)) return "it belongs under [[lobby]]; here " + nearest;
  return nearest;
}

std::optional<std::vector<std::string>> texts_in(const toml::node& node) {
  if (!node.is_array()) return std::nullopt;
  std::vector<std::string> texts;
  for (const toml::node& element : *node.as_array()) {
    if (!element.is_string()) return std::nullopt;
    texts.push_back(element.as_string()->get());
  }
  return texts;
}

void set(const Setting& setting, const toml::node& node) {
  const auto* words = std::get_if<Words>(&setting.kind);
  if (node.is_boolean() && std::holds_alternative<Switch>(setting.kind)) {
    setting.set_from(node.as_boolean()->get() ? "true" : "false");
  } else if (node.is_integer() && std::holds_alternative<Number>(setting.kind)) {
    setting.set_from(std::to_string(node.as_integer()->get()));
  } else if (node.is_string() && (words || std::holds_alternative<Text>(setting.kind))) {
    setting.set_from(node.as_string()->get());
  } else if (const auto texts = texts_in(node); texts && words) {
    words->set(*texts);
  } else {
    throw std::invalid_argument{"it must be " + setting.expectation()};
  }
}

class ConfigFile {
 public:
  ConfigFile(std::string path, const AnyProgram& program)
      : path_{std::move(path)},
        folder_{std::filesystem::path{path_}.parent_path()},
        program_{program},
        root_{parse(read_text())} {
    // Before all else, as a newer file has keys that would only be called unknown.
    for (const auto& [key, node] : root_) {
      if (cli::lower_case(key) != version_key || node.value_exact<std::int64_t>() == format_version) continue;
      if (!node.is_integer()) fail(key.source(), "version must be a whole number, with no quotes");
      fail(key.source(),
           "version: this server reads only version " + std::to_string(format_version) + " of the config");
    }
  }

  void read_top_level(Config& config, const Flags& flags) const {
    read_keys(root_, top_level_settings(config, folder_), config.warnings, flags);
    note_given(root_, "", config);
    for (const auto& [key, node] : root_) {
      if (cli::lower_case(key) != limits_key) continue;
      if (!node.is_table()) fail(key.source(), "limits must be a table: write [limits]");
      read_keys(*node.as_table(), limit_settings(config.server.limits), config.warnings);
      note_given(*node.as_table(), "limits", config);
    }
  }

  void read_lobbies(Config& config) const {
    for (const auto& [key, node] : root_) {
      if (cli::lower_case(key) != lobby_key) continue;
      if (!node.is_array_of_tables()) fail(key.source(), "there can be several lobbies: write [[lobby]]");
      const toml::array& tables = *node.as_array();
      if (tables.size() > max_lobbies) {
        fail(tables[max_lobbies].source(), "a config has at most " + std::to_string(max_lobbies) + " lobbies");
      }
      for (const toml::node& table : tables) config.lobbies.push_back(read_lobby(*table.as_table(), config));
    }
  }

 private:
  [[nodiscard]] std::string read_text() const {
    try {
      const std::string file = cli::read_file(path_, max_config_size);
      std::string text = decode_text(std::as_bytes(std::span{file}));
      if (std::ranges::count(text, '.') > max_dots) {
        throw std::invalid_argument{"its keys may be nested too deep: a config has at most " +
                                    std::to_string(max_dots) + " dots"};
      }
      return text;
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument{path_ + ": " + error.what()};
    }
  }

  [[nodiscard]] toml::table parse(const std::string& toml) const {
    try {
      return toml::parse(toml);
    } catch (const toml::parse_error& error) {
      // The parser's own message quotes what it could not read.
      const std::vector<cli::Line> lines = cli::lines_of(toml, '#');
      const auto line = std::ranges::find(lines, static_cast<int>(error.source().begin.line), &cli::Line::number);
      const bool secret = line != lines.end() && cli::lower_case(line->text).find("password") != std::string::npos;
      if (secret) fail(error.source(), "give a password's key once, with its value in quotes: KEY = 'TEXT'");
      const bool has_backslash = line != lines.end() && line->text.find('\\') != std::string::npos;
      fail(error.source(),
           std::string{error.description()} + (has_backslash ? "; put a path with \\ in single quotes" : ""));
    }
  }

  [[nodiscard]] LobbyConfig read_lobby(const toml::table& table, Config& config) const {
    LobbyConfig lobby = config.defaults;
    read_keys(table, lobby_settings(program_, lobby, folder_), config.warnings);

    const std::string& name = lobby.options.name;
    note_given(table, "lobby." + name, config);
    if (name.empty() || name.find('/') != std::string::npos) {
      fail(table.source(), "a lobby's name cannot be empty or contain \"/\"");
    }
    if (std::ranges::any_of(config.lobbies, [&](const LobbyConfig& other) { return other.options.name == name; })) {
      fail(table.source(), "two lobbies are named " + in_quotes(name));
    }
    if (!lobby.options.clients_open_rooms && lobby.standing_rooms.empty()) {
      fail(table.source(), "nobody could join this lobby: with clients_open_rooms = false, it needs rooms = [...]");
    }
    if (lobby.relay && !lobby.standing_rooms.empty()) {
      fail(table.source(), "a relay lobby cannot have rooms = [...]: the client who opens a room names its game");
    }
    return lobby;
  }

  void note_given(const toml::table& table, const std::string& name, Config& config) const {
    for (const auto& [key, node] : table) {
      if (&table == &root_ && is_only_in_files(key)) continue;
      std::ostringstream value;
      node.visit([&value](const auto& typed) { value << typed; });
      config.given[{name, cli::lower_case(key)}] = value.str();
    }
  }

  void read_keys(const toml::table& table, const Settings& settings, std::vector<std::string>& warnings,
                 const Flags& flags = {}) const {
    const bool top_level = &table == &root_;
    std::set<std::string> seen;
    for (const auto& [key, node] : table) {
      const std::string subject = subject_of(key);
      if (!seen.insert(subject).second) fail(key.source(), subject + " is given twice");
      if (top_level && is_only_in_files(key)) continue;

      const Setting* setting = find_setting(settings, key);
      if (!setting) {
        fail(key.source(), "unknown key " + in_quotes(shortened(key, longest_key_shown)) + ": " +
                               hint_for(key, settings, top_level, program_));
      }
      // A file that a replaced key names need not exist.
      const auto replaces = [&](const auto& flag) { return subject_of(flag.first) == subject; };
      if (node.is_string() && std::holds_alternative<Text>(setting->kind) && std::ranges::any_of(flags, replaces)) {
        continue;
      }
      if (const auto meaning = meaning_of_empty(setting->key); meaning && node.value_exact<std::string>() == "") {
        warnings.push_back(place_of(key.source()) + setting->key + " is empty, so " + *meaning);
        continue;
      }
      try {
        set(*setting, node);
      } catch (const std::invalid_argument& error) {
        fail(key.source(), setting->key + ": " + error.what());
      }
    }
  }

  [[nodiscard]] std::string place_of(const toml::source_region& where) const {
    return path_ + ", line " + std::to_string(where.begin.line) + ": ";
  }

  [[noreturn]] void fail(const toml::source_region& where, const std::string& what) const {
    throw std::invalid_argument{place_of(where) + what};
  }

  std::string path_;
  std::filesystem::path folder_;
  const AnyProgram& program_;
  toml::table root_;
};

void read_flags(Config& config, const Flags& flags) {
  if (flags.contains("password") && flags.contains("password_file")) {
    throw std::invalid_argument{"give --password or --password-file, not both"};
  }
  for (const Setting& setting : top_level_settings(config)) {
    const auto given = flags.find(setting.key);
    if (given == flags.end()) continue;
    try {
      setting.set_from(given->second);
      config.overridden.insert(setting.key);
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument{setting.flag() + ": " + error.what()};
    }
  }
}

}  // namespace

Config load_config(const AnyProgram& program, const std::optional<std::string>& file, const Flags& flags) {
  std::optional<ConfigFile> parsed;
  if (file) parsed.emplace(*file, program);

  Config config{program};
  if (parsed) parsed->read_top_level(config, flags);
  read_flags(config, flags);
  if (parsed) parsed->read_lobbies(config);
  return config;
}

}  // namespace netcore::server_app
